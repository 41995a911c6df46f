"""Values computed by enumeration or at high precision."""

import itertools
import math

import numpy as np
import pytest
from scipy.stats import multinomial
from support import reference

from nstar.ising import Counts, learn
from nstar.ising.change import theorems
from nstar.ising.change.ensembles import Ensemble, cliques, matching
from nstar.ising.change.kliep import direct_change
from nstar.ising.change.moments import moment_statistics
from nstar.ising.change.optimal import log_likelihood_ratio, log_mean_product
from nstar.ising.change.pair_learning import matching_risk
from nstar.ising.change.splits import Pool
from nstar.ising.change.units import Clique, hole_size
from nstar.measure.resampling import reaches

PAIRS = np.triu_indices(4, 1)


def agrees(entry, found):
    """A dict of results must cover every expected value."""
    for key, expected in entry["value"].items() if isinstance(found, dict) else [(None, entry["value"])]:
        assert (found[key] if key else found) == pytest.approx(expected, rel=entry["rel_tol"], abs=0), key


def on_four_spins(counts):
    return Counts.from_spins(list(itertools.product([1, -1], repeat=4)), counts)


def small(ensemble, n):
    """The second moment, and the optimal risk as a sum over every table of counts."""
    law = ensemble.unit.law()
    vectors = [each for each in itertools.product(range(n + 1), repeat=len(law)) if sum(each) == n]
    chance = dict(zip(vectors, multinomial.pmf(vectors, n, law), strict=True))
    risk = sum(
        math.prod(map(chance.get, table)) * math.exp(min(log_likelihood_ratio(ensemble, np.array(table)), 0))
        for table in itertools.product(vectors, repeat=ensemble.units)
    )
    return {"second_moment": math.exp(ensemble.log_second_moment(n)), "bayes_risk": risk}


@reference("change", "printed_bounds")
def test_printed_bounds(entry):
    p, d, changes, alpha, beta, delta = entry["inputs"].values()
    found = {
        "n_T1": theorems.theorem1(p, changes, alpha).value,
        "log_n_T2": theorems.theorem2(p, d, changes, beta).log_value,
        "beta_condition": beta >= theorems.least_beta(d),
        "log_n_SW": theorems.structure_learning(p, d, alpha, beta, delta).log_value,
    }
    agrees(entry, found)


@reference("change", "hole_size")
def test_hole_size(entry):
    agrees(entry, hole_size(entry["inputs"]["d"]))


@reference("change", "matching_small")
def test_matching_small(entry):
    *ensemble, n = entry["inputs"].values()
    agrees(entry, small(matching(*ensemble), n))


@reference("change", "matching_n_chi")
def test_matching_second_moment_bound(entry):
    agrees(entry, matching(*entry["inputs"].values()).second_moment_samples().value)


@reference("change", "clique_unit")
def test_clique_unit(entry):
    unit = Clique(*entry["inputs"].values())
    agrees(entry, {"P": unit.law(), "Q": unit.law(True), "chi2": np.exp(unit.log_chi2), "tv": np.exp(unit.log_tv)})


@reference("change", "clique_log_chi2")
def test_cold_clique(entry):
    agrees(entry, Clique(*entry["inputs"].values()).log_chi2)


@reference("change", "clique_small")
def test_clique_small(entry):
    d, k, units, changed, beta, n, layout = entry["inputs"].values()
    agrees(entry, small(Ensemble(Clique(d, k, beta), units, changed, layout), n))


@reference("change", "clique_n_chi")
def test_clique_second_moment_bound(entry):
    both = {layout: cliques(*entry["inputs"].values(), layout) for layout in ("block", "scattered")}
    shape = {"k": both["block"].unit.hole, "K": both["block"].units, "r": both["block"].changed}
    agrees(entry, shape | {layout: each.second_moment_samples().value for layout, each in both.items()})


@reference("change", "crossover")
def test_crossover(entry):
    agrees(entry, theorems.crossover(*entry["inputs"].values()))


@reference("change", "scattered_log_lr")
def test_scattered_likelihood_ratio(entry):
    agrees(entry, log_mean_product(*entry["inputs"].values()))


@reference("change", "learn_compare_matching")
def test_learn_and_compare_on_a_matching(entry):
    agrees(entry, matching_risk(*entry["inputs"].values()))


@reference("change", "kliep")
def test_direct_change(entry):
    first, second, penalty = entry["inputs"].values()
    found = direct_change(on_four_spins(first), on_four_spins(second), penalty)
    agrees(entry, {"change": found.couplings[PAIRS], "objective": found.objective, "lam_max": found.largest_penalty})


@reference("change", "ridge_weights")
def test_ridge_weights(entry):
    fit = learn(on_four_spins(entry["inputs"]["counts"]), "ridge")
    agrees(entry, {"theta": fit.couplings[PAIRS], "h": fit.fields})


@reference("change", "permutation_exact")
def test_moment_statistics_over_all_splits(entry):
    first, second = entry["inputs"].values()
    pool = Pool.of(first, second)
    states = np.repeat(np.arange(len(pool.total)), pool.total)
    splits = [np.bincount(rows, minlength=len(pool.total)) for rows in itertools.combinations(states, len(first))]
    statistics = moment_statistics(pool, np.array([pool.first, *splits]))
    found = [*statistics[0], *reaches(statistics[0], statistics[1:]).mean(axis=0)]
    agrees(entry, dict(zip(["max_z", "sum_z2", "p_max_z", "p_sum_z2"], found, strict=True)))
