import itertools
import math
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from support import outside_data, reference

from nstar.ranking import Mallows, Profile, dislocations, fit, kemeny, pair_bound, rank, score, windowed
from nstar.ranking.baselines import branch_and_bound, greedy, kwik_sort
from nstar.ranking.bounds import ballot_bounds, failure_bounds, query_bounds
from nstar.ranking.mallows import inversion_probability
from nstar.ranking.orders import by_row_sum, margins_of
from nstar.ranking.repeated import merge_lead
from nstar.readers.ballots import read_ballots


def close(value):
    return approx(value, rel=1e-8, abs=0)


def every_order(size):
    return np.array(list(itertools.permutations(range(size))))


def profile_of(entry):
    name = entry["inputs"]["file"]
    return read_ballots(outside_data(f"ranking/{name}") if name.startswith("data/") else Path(__file__).parent / name)


@reference("ranking", "mallows_law")
def test_law(entry):
    size, beta = entry["inputs"].values()
    model, orders = Mallows(size, beta), every_order(size)
    law, apart = np.exp(model.log_probability(orders)), dislocations(orders, np.arange(size))
    assert entry["value"] == {
        "log_Z": close(model.log_partition),
        "mean_d": close(model.mean_distance),
        "var_d": close(model.distance_variance),
        "entropy": close(model.entropy),
        "pair_inversion_by_gap": close(inversion_probability(beta, range(1, size)).tolist()),
        "mean_sum_dislocation": close(law @ apart.sum(axis=1)),
        "mean_max_dislocation": close(law @ apart.max(axis=1)),
    }


@reference("ranking", "mallows_large")
def test_law_at_extremes(entry):
    model = Mallows(*entry["inputs"].values())
    assert entry["value"] == {"log_Z": close(model.log_partition), "mean_d": close(model.mean_distance)}


@reference("ranking", "generalised_pmf")
def test_generalised_law(entry):
    model = Mallows(entry["inputs"]["centre"], entry["inputs"]["theta"])
    for order, chance in entry["value"].items():
        assert math.exp(model.log_probability(list(map(int, order)))) == close(chance)


@reference("ranking", "recovery_bounds")
def test_recovery_bounds(entry):
    size, beta, delta = entry["inputs"].values()
    fano, le_cam, lower, upper = (bound.value for bound in ballot_bounds(size, beta, delta))
    _, least, most = (bound.value for bound in failure_bounds(size, beta, upper))
    assert entry["value"] == {
        "r_le_cam": le_cam,
        "r_fano": close(fano),
        "r_lower": lower,
        "r_upper": upper,
        "lower_at_r_upper": close(least),
        "upper_at_r_upper": close(most),
    }


@reference("ranking", "recovery_exact")
def test_failure_over_all_profiles(entry):
    size, beta, ballots = entry["inputs"].values()
    orders, success = every_order(size), 0
    laws = np.exp([Mallows(centre, beta).log_probability(orders) for centre in orders])
    number = {tuple(order): index for index, order in enumerate(orders)}
    for chosen in itertools.combinations_with_replacement(range(len(orders)), ballots):
        found = rank(Profile.from_orders(orders[list(chosen)])).order
        success += len(set(itertools.permutations(chosen))) * laws[number[tuple(found)], chosen].prod() / len(orders)
    assert 1 - success == close(entry["value"]["failure"])
    _, least, most = failure_bounds(size, beta, ballots)
    assert least.value < 1 - success < most.value


@reference("ranking", "query_bounds")
def test_query_bounds(entry):
    size, eps, delta = entry["inputs"].values()
    (fano, pairs), lead = query_bounds(size, eps, delta), merge_lead(size, eps, delta)
    assert entry["value"] == {
        "fano": close(fano.value),
        "pairs": close(pairs.value),
        "merge_lead": lead,
        "merge_queries_per_comparison": close(lead / (2 * eps) * np.tanh(lead * np.arctanh(2 * eps))),
    }


@reference("ranking", "small_profile")
def test_small_profile(entry):
    orders, value = entry["inputs"]["orders"], entry["value"]
    profile = Profile.from_orders(orders)
    wins, found = profile.wins(), rank(profile, unique=True)
    margins = margins_of(wins)
    assert (found.score, found.certified, found.unique) == (value["score"], True, len(value["optima"]) == 1)
    assert found.order.tolist() in value["optima"]
    assert branch_and_bound(margins).order.tolist() in value["optima"]
    for k, expected in value["window_score_from_identity"].items():
        assert score(wins, windowed(wins, int(k), range(len(wins)))) == expected
    assert by_row_sum(margins).tolist() == value["mean_rank_order"]
    assert (greedy(margins).tolist(), score(wins, greedy(margins))) == (value["css_order"], value["css_score"])
    assert found.beta == close(value["beta_hat"])
    assert fit(orders, generalised=True).log_likelihood == close(value["generalised_max_loglik"])
    if "kwiksort_expected_score" in value:
        rng = np.random.default_rng(0)
        scores = [score(wins, kwik_sort(margins, rng)) for _ in range(2000)]
        assert np.mean(scores) == approx(value["kwiksort_expected_score"], abs=4 * np.std(scores) / 2000**0.5)


@reference("ranking", "tournament")
def test_tournament(entry):
    found = kemeny([list(map(int, row)) for row in entry["inputs"]["W_rows"]])
    assert (found.score, found.certified) == (entry["value"]["score"], True)


@reference("ranking", "kemeny_file")
def test_file(entry):
    profile, value, unranked = profile_of(entry), entry["value"], entry["inputs"]["unranked"]
    found, wins = rank(profile, unranked, unique="number_of_optima" in value), profile.wins(unranked)
    assert (profile.size, profile.voters, pair_bound(wins)) == (value["n"], value["r"], value["pair_bound"])
    assert found.score == found.lower_bound == score(wins, found.order) == value["score"]
    if "number_of_optima" in value:
        assert found.unique == (value["number_of_optima"] == 1)
    if "beta_hat" in value:
        assert found.beta == close(value["beta_hat"])


@reference("ranking", "kemeny_hard")
def test_open_file_gets_an_honest_interval(entry):
    profile = profile_of(entry)
    with pytest.warns(UserWarning, match="not certified"):
        found = rank(profile, max_rounds=1)
    assert pair_bound(profile.wins()) < found.lower_bound <= entry["value"]["optimum_at_most"]
    assert score(profile.wins(), found.order) == found.score >= entry["value"]["optimum_at_least"]
    assert not found.certified
