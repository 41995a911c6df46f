import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import block_diag
from scipy.special import logsumexp
from support import assert_follows

from nstar.errors import InputError
from nstar.ising.change import theorems
from nstar.ising.change.ensembles import Ensemble, cliques, matching
from nstar.ising.change.optimal import log_likelihood_ratio, log_mean_product, null_log_ratios
from nstar.ising.change.pair_learning import matching_samples
from nstar.ising.change.units import Clique, Pair
from nstar.ising.exact import log_probabilities
from nstar.ising.model import Model
from nstar.measure.mean import mean


def risk(log_ratios):
    return mean(np.exp(np.minimum(log_ratios, 0)))


@pytest.mark.parametrize("unit", [Pair(0.4), Clique(3, 3, 0.2), Clique(4, 4, 0.15), Clique(2, 2, 0.5)], ids=str)
def test_spins_follow_the_ising_law(unit):
    spins = Ensemble(unit, 2, 1).draw_spins(40_000, np.array([False, True]), rng=1)
    model = Model(block_diag(unit.couplings(False), unit.couplings(True)))
    states = (spins > 0) @ (1 << np.arange(model.size))
    assert_follows(np.bincount(states, minlength=2**model.size), np.exp(log_probabilities(model)))


def test_counts_are_exact_where_the_common_state_rounds_to_certainty():
    ensemble, n = Ensemble(Clique(20, 7, 1.0), 20_000, 1), 2**53
    counts = ensemble.draw_counts(n, rng=2)
    expected = n * math.exp(ensemble.unit.log_null[1])
    assert (counts.sum(axis=1) == n).all()
    assert abs(counts[:, 1].mean() - expected) < 4 * math.sqrt(expected / len(counts))
    with pytest.raises(InputError, match="2\\*\\*53"):
        ensemble.draw_counts(n + 1)


@given(st.lists(st.tuples(st.floats(-800, 800), st.integers(0, 3)), min_size=1, max_size=4), st.integers(1, 4))
def test_the_mean_product_is_that_over_all_subsets(terms, chosen):
    logs, repeats = zip(*terms, strict=True)
    subsets = [sum(subset) for subset in itertools.combinations(np.repeat(logs, repeats), chosen)]
    expected = logsumexp(subsets) - math.log(len(subsets)) if subsets else math.nan
    assert log_mean_product(logs, chosen, repeats) == pytest.approx(expected, abs=1e-9, nan_ok=True)


@pytest.mark.parametrize(
    ("ensemble", "n"),
    [
        (matching(200, 3, 0.3), 60),
        (matching(6, 2, 0.1), 200),
        (Ensemble(Clique(11, 6, 0.25), 300, 4, "block"), 4),
        (Ensemble(Clique(11, 6, 0.25), 300, 4, "scattered"), 8),
    ],
)
def test_null_tallies_give_the_risk_of_the_test_run_under_both_hypotheses(ensemble, n):
    rng = np.random.default_rng(3)

    def rejects(alternative):
        return log_likelihood_ratio(ensemble, ensemble.draw_counts(n, alternative, rng)) > 0

    slow = mean([rejects(None) + 1.0 - rejects(ensemble.draw_alternative(rng)) for _ in range(1000)])
    fast = risk(null_log_ratios(ensemble, n, 10_000, rng))
    assert 0.1 < fast.value < 0.9
    assert abs(fast.value - slow.value) < 4 * math.hypot(fast.stderr, slow.stderr)
    assert fast.value >= ensemble.least_risk(n).value


@pytest.mark.parametrize(
    ("ensemble", "n_star"),
    [
        (matching(1000, 1, 0.2), 332),
        (matching(1000, 8, 0.2), 85),
        (cliques(5376, 20, 21, 1.0), 1.43e11),
        (cliques(21 * 2**20, 20, 21 * 4, 0.3, "block"), 796),
        (cliques(21 * 2**20, 20, 21 * 4, 0.3, "scattered"), 1750),
    ],
)
def test_the_optimal_risk_crosses_one_half_within_six_percent_of_the_known_size(ensemble, n_star):
    before, after = (risk(null_log_ratios(ensemble, round(n_star * f), 10_000, rng=4)).value for f in (0.94, 1.06))
    assert before > 0.5 > after


def test_learn_and_compare_needs_the_known_sizes():
    assert [matching_samples(1000, changes, 0.2) for changes in (1, 2, 4, 32, 128)] == [1015, 1015, 853, 453, 222]


@given(st.floats(1, 9), st.integers(1, 300), st.floats(0, 1), st.floats(0.001, 30), st.floats(0.01, 1))
def test_exact_bounds_lie_between_the_theorems_and_structure_learning(log_nodes, degree, log_share, beta, share):
    nodes = round(10**log_nodes)
    changes = min(round((nodes // 2) ** log_share), 2000)
    bounds = theorems.change_bounds(nodes, min(degree, nodes - 1), changes, beta * share, beta)
    for weaker, stronger in [
        ("theorem1", "matching_second_moment"),
        ("matching_closed_form", "matching_second_moment"),
        ("theorem2", "block_second_moment"),
        ("block_second_moment", "scattered_second_moment"),
        *((key, "structure_learning") for key in bounds),
    ]:
        assert not bounds[weaker].valid or bounds[weaker].log_value <= bounds[stronger].log_value + 1e-9


def test_a_theorem_outside_its_conditions_is_missing_with_the_reason():
    assert theorems.theorem1(1000, 5, 0.2).valid
    for bound, reason in [
        (theorems.theorem1(999, 5, 0.2), "changes"),
        (theorems.theorem2(1000, 10, 1, 1.0), "degree"),
        (theorems.theorem2(1000, 20, 1, 0.2), "beta"),
        (theorems.theorem2(1000, 20, 501, 1.0), "changes"),
    ]:
        assert math.isnan(bound.value) and reason in bound.reason
