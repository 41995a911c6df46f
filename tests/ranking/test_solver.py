import itertools
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nstar.errors import InputError
from nstar.ranking import Mallows, Profile, distance, kemeny, noisy_tournament, pair_bound, rank, score, windowed
from nstar.ranking.baselines import ballot_or_kwik_sort, branch_and_bound, greedy_by_component, neighbour_swaps
from nstar.ranking.cycles import cycle_bound
from nstar.ranking.moves import improved
from nstar.ranking.orders import margins_of
from nstar.ranking.precedence import fixed_pairs
from nstar.ranking.sets import unpacked

SEEDS = st.integers(0, 2**32)
KINDS = st.sampled_from(["profile", "tournament", "sparse"])


def random_wins(kind, size, seed):
    rng = np.random.default_rng(seed)
    if kind == "profile":
        return Profile.from_orders(
            Mallows(rng.permutation(size), rng.random() / 4).sample(rng.integers(2, 8), rng)
        ).wins()
    if kind == "tournament":
        return noisy_tournament(rng.permutation(size), rng.uniform(0.2, 0.5), rng).astype(int)
    return rng.integers(1, 10, (size, size)) * (rng.random((size, size)) < rng.uniform(0.15, 0.6))


@cache
def every_order(size):
    orders = np.array(list(itertools.permutations(range(size))))
    places = orders.argsort(axis=1)
    return orders, places, (places[:, :, None] > places[:, None, :]).reshape(len(orders), -1).astype(float)


def every_score(wins):
    return every_order(len(wins))[2] @ wins.ravel()


def over_all_subsets(wins):
    """The least score, and how many orders have it."""
    size, ways = len(wins), {0: (0, 1)}
    inside = np.arange(2**size)[:, None] >> np.arange(size) & 1
    prices = ((1 - inside) @ (wins - np.diag(wins.diagonal()))).tolist()
    for placed in range(1, 2**size):
        steps = [(ways[placed ^ 1 << item], prices[placed][item]) for item in range(size) if placed >> item & 1]
        least = min(cost + price for (cost, _), price in steps)
        ways[placed] = least, sum(count for (cost, count), price in steps if cost + price == least)
    return ways[2**size - 1]


@settings(max_examples=150)
@given(KINDS, st.integers(1, 11), SEEDS)
def test_every_stage_agrees_with_exhaustive_search(kind, size, seed):
    wins = random_wins(kind, size, seed)
    least, optima = over_all_subsets(wins)
    # The prefix programme; the linear programmes alone; and those with the fixed pairs.
    for states in (200_000, 0, 1):
        found = kemeny(wins, unique=True, max_states=states)
        assert (found.score, found.lower_bound, found.unique) == (least, least, optima == 1)
        assert score(wins, found.order) == least
    assert score(wins, branch_and_bound(margins_of(wins)).order) == least
    assert pair_bound(wins) + cycle_bound(margins_of(wins)) <= least


@settings(max_examples=100)
@given(KINDS, SEEDS)
def test_fixed_pairs_hold_in_every_optimum(kind, seed):
    wins = random_wins(kind, 7, seed)
    scores = every_score(wins)
    first, second = np.nonzero(unpacked(fixed_pairs(margins_of(wins)), 7))
    places = every_order(7)[1][scores == scores.min()]
    assert (places[:, first] < places[:, second]).all()


@settings(max_examples=12)
@given(st.integers(60, 200), st.integers(3, 8), SEEDS)
def test_blocks_prefixes_and_programmes_agree_on_many_items(size, ballots, seed):
    rng = np.random.default_rng(seed)
    profile = Profile.from_orders(
        Mallows(rng.permutation(size), 0.15).sample(ballots, rng), rng.integers(2, 4, ballots)
    )
    wins, found = profile.wins(), rank(profile, unique=True)
    assert found.certified and score(wins, found.order) == found.score
    assert (found.score, found.unique) == ((dense := kemeny(wins, unique=True)).score, dense.unique)
    assert found.score == kemeny(wins, max_states=0).lower_bound


def test_a_fractional_relaxation_is_closed_by_branching():
    # The Paley tournament: each item beats those a square ahead of it.
    wins = np.isin((np.arange(11) - np.arange(11)[:, None]) % 11, [1, 3, 4, 5, 9]).astype(int)
    found = kemeny(wins, max_states=0)
    assert (found.score, found.certified) == (over_all_subsets(wins)[0], True)
    assert found.components[0].stage == "branching"


@pytest.mark.parametrize("limits", [{"time_limit": 0}, {"max_states": 0, "max_rounds": 1}])
def test_a_limit_gives_a_valid_interval(limits):
    wins = noisy_tournament(np.arange(60), 0.45, 0)
    found = kemeny(wins, unique=True, **limits)
    assert 0 < found.lower_bound < found.score == score(wins, found.order)
    assert not found.certified and found.unique is None and found.components[0].stage == "open"


def test_large_weights_stay_exact():
    wins = random_wins("tournament", 10, 1) * 10**9 + random_wins("sparse", 10, 2)
    assert kemeny(wins).score == kemeny(wins, max_states=0).lower_bound == over_all_subsets(wins)[0]


def test_concentrated_ballots_need_no_table_of_pairs():
    orders = Mallows(np.random.default_rng(0).permutation(20_000), 0.7).sample(5, 0)
    found = rank(Profile.from_orders(orders))
    assert found.certified and found.score == distance(orders, found.order).sum()
    with pytest.raises(InputError, match="limit is 5000"):
        rank(Profile.from_orders([np.random.default_rng(seed).permutation(20_000) for seed in range(3)]))


@given(KINDS, st.integers(1, 7), st.integers(1, 4), SEEDS)
def test_window_is_the_best_order_within_reach(kind, size, k, seed):
    wins, start = random_wins(kind, size, seed), np.random.default_rng(seed).permutation(size)
    near = np.abs(every_order(size)[1] - start.argsort()).max(axis=1) <= k
    found = windowed(wins, k, start)
    assert np.abs(found.argsort() - start.argsort()).max() <= k
    assert score(wins, found) == every_score(wins)[near].min()


@given(KINDS, SEEDS)
def test_local_searches_end_where_they_claim(kind, seed):
    wins = random_wins(kind, 9, seed)
    margins = margins_of(wins)
    order = improved(margins, np.arange(9))
    moves = [np.insert(np.delete(order, old), new, order[old]) for old in range(9) for new in range(9)]
    assert min(score(wins, moved) for moved in moves) == score(wins, order)
    swapped = neighbour_swaps(margins)
    assert (margins[swapped[:-1], swapped[1:]] >= 0).all()


def test_baselines_keep_an_acyclic_majority():
    truth = np.random.default_rng(0).permutation(30)
    orders = np.array([truth, truth, truth[::-1]])
    margins = margins_of(Profile.from_orders(orders).wins())
    assert greedy_by_component(margins).tolist() == truth.tolist()
    assert ballot_or_kwik_sort(margins, orders[2:], np.random.default_rng(0)).tolist() == truth.tolist()
    assert branch_and_bound(margins).nodes == 30
    assert branch_and_bound(margins, 29) == (None, 29)


@given(st.lists(st.lists(st.none() | st.integers(0, 3), min_size=4, max_size=4), max_size=5))
def test_wins_count_ties_and_gaps(rows):
    rows = [[0, 1, None, None], *rows]
    ballots = [[[item for item in range(4) if row[item] == level] for level in range(4)] for row in rows]
    profile = Profile.from_ballots(ballots, range(1, len(rows) + 1), range(4))
    for unranked, absent in (("ignore", np.nan), ("bottom", 9)):
        levels = np.array([[absent if level is None else level for level in row] for row in rows])
        expected = np.tensordot(profile.counts, levels[:, :, None] < levels[:, None, :], 1)
        assert profile.wins(unranked).tolist() == expected.tolist()


@pytest.mark.parametrize(
    "wins", [[1, 2], [[0, -1], [0, 0]], [[0, 0.5], [1, 0]], [[0, np.nan], [0, 0]], [[0, 1e15], [0, 0]]]
)
def test_bad_tables_are_refused(wins):
    with pytest.raises(InputError):
        kemeny(wins)
