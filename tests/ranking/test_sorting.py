from itertools import groupby

import numpy as np
import pytest
from pytest import approx
from scipy.stats import binom

from nstar.measure.median import median
from nstar.ranking import Simulated, dislocations, few_queries, kemeny, noisy_sort, noisy_tournament, polish, score
from nstar.ranking.orders import by_row_sum
from nstar.ranking.repeated import METHODS, walk_plan
from nstar.studies.ranking import kemeny as kemeny_method
from nstar.studies.ranking import recovery


def runs(size, eps, delta, method, count):
    rng = np.random.default_rng(0)
    truths = [rng.permutation(size) for _ in range(count)]
    found = [noisy_sort(size, Simulated(truth, eps), eps, delta, method, rng) for truth in truths]
    wrong = [not np.array_equal(order, truth) for (order, _), truth in zip(found, truths, strict=True)]
    return np.mean(wrong), np.mean([queries for _, queries in found])


# The expected values in this file come from an independent implementation.
@pytest.mark.parametrize(
    ("size", "eps", "expected"),
    [(64, 0.25, (4130, 8530, 36800)), (256, 0.25, (20900, 55200, 193000)), (256, 0.1, (139000, 363000, 1400000))],
)
def test_mean_queries(size, eps, expected):
    for method, queries in zip(METHODS, expected, strict=True):
        assert runs(size, eps, 1e-4, method, 10) == (0, approx(queries, rel=0.05))


@pytest.mark.parametrize("method", METHODS)
def test_failure_stays_below_delta(method):
    failure, _ = runs(16, 0.25, 0.1, method, 2000)
    assert failure <= 0.1
    if method == "posterior":
        assert failure == approx(0.076, abs=4 * (0.076 / 2000) ** 0.5)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("size", [1, 2, 13])
def test_a_users_comparison_is_asked_as_often_as_reported(method, size):
    rng, asked = np.random.default_rng(0), []
    heights = rng.random(size)

    def before(a, b):
        asked.append((a, b))
        return (heights[a] < heights[b]) != (rng.random() < 0.2)

    order, queries = noisy_sort(size, before, 0.3, method=method, rng=1)
    assert (order.tolist(), queries) == (heights.argsort().tolist(), len(asked))


@pytest.mark.parametrize("size", [2, 7, 60])
def test_posterior_insertion_asks_at_the_median_and_stops_when_sure(size):
    """Replayed with one weight for each gap."""
    rng, asked = np.random.default_rng(size), []

    def before(a, b):
        asked.append((a, b, (a < b) != (rng.random() < 0.3)))
        return asked[-1][2]

    order, _ = noisy_sort(size, before, 0.2, 0.01, rng=1)
    placed, sure = [asked[0][1]], 1 - 0.01 / (size - 1)
    for item, queries in groupby(asked, key=lambda query: query[0]):
        weights = np.full(len(placed) + 1, 1 / (len(placed) + 1))
        for _, other, earlier in queries:
            imbalance = np.abs(weights.cumsum()[:-1] - 0.5)
            assert weights.max() < sure and imbalance[placed.index(other)] <= imbalance.min() + 1e-9
            weights *= np.where((np.arange(len(weights)) <= placed.index(other)) == earlier, 0.7, 0.3)
            weights /= weights.sum()
        assert weights.max() >= sure
        placed.insert(weights.argmax(), item)
    assert order.tolist() == placed


def test_walk_plan_is_the_cheapest():
    votes, steps = np.meshgrid(np.arange(1, 60, 2), np.arange(1, 400))
    enough = binom.cdf(np.ceil((steps + 6) / 2) - 1, steps, binom.cdf(votes // 2, votes, 0.25) ** 3) <= 1e-6
    assert np.prod(walk_plan(6, 0.25, 1e-6)) == (votes * steps)[enough].min()


@pytest.mark.parametrize(("p", "expected"), [(0.05, 0.28), (0.1, 0.73), (0.2, 2.3)])
def test_polish_dislocation(p, expected):
    truths = [np.random.default_rng(seed).permutation(400) for seed in range(12)]
    apart = [dislocations(polish(noisy_tournament(truth, p, seed)), truth) for seed, truth in enumerate(truths)]
    assert np.mean(apart) == approx(expected, rel=0.15)


def test_few_queries_asks_each_pair_once_and_beats_the_win_count():
    truth, asked = np.random.default_rng(0).permutation(400), []
    wins = noisy_tournament(truth, 0.1, 1)

    def ask(first, second):
        asked.extend(map(frozenset, zip(first.tolist(), second.tolist(), strict=True)))
        return wins[first, second]

    order, queries = few_queries(400, ask, 0.1, 2)
    assert queries == len(asked) == len(set(asked)) == approx(57 * 400, rel=0.15)
    assert dislocations(order, truth).mean() < 1
    assert dislocations(by_row_sum(wins), truth).mean() == approx(5.9, rel=0.15)


def test_polish_is_usually_optimal_on_small_tournaments():
    tables = [noisy_tournament(np.arange(30), 0.1, seed) for seed in range(20)]
    assert sum(score(wins, polish(wins)) == kemeny(wins).score for wins in tables) >= 18


def test_kemeny_fails_just_under_the_union_bound():
    (trial,) = recovery.draw({"n": 10, "beta": 1, "batch": 5000}, [27], np.random.default_rng(0))
    failure = recovery.judge(kemeny_method.estimate(trial.data), trial.truth)["failure"].mean()
    assert failure == approx(0.045, abs=4 * (0.045 / 5000) ** 0.5)


def test_median_interval_is_between_order_statistics():
    assert median([9, 1, 8, 2, 7, 3, 6, 4, 5])[:3] == (5, 2, 8)
    assert np.isnan(median(range(5)).low)
