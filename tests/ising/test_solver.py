import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from slow_ising import objective, random_model

from nstar.errors import InputError
from nstar.ising import Counts, Restarts, Trajectory, learn
from nstar.ising.losses import LOSSES
from nstar.ising.solver import fit_nodes, samples_per_node, scaled_penalty
from nstar.studies.dynamics import nodewise
from nstar.studies.dynamics.models import published_model


def assert_optimal(counts, method, penalty):
    for node, theta in enumerate(learn(counts, method, penalty).rows):
        gradient = objective(counts, method, penalty, node, theta)[1]
        weights = penalty * (np.arange(counts.size) != node)
        residual = np.where(theta == 0, np.maximum(np.abs(gradient) - weights, 0), gradient + weights * np.sign(theta))
        assert np.abs(residual).max() < 1e-8


@given(
    st.integers(1, 40),
    st.sampled_from(list(LOSSES)),
    st.sampled_from([0, 0.003, 0.05, 2]),
    st.integers(0, 999),
)
def test_fits_meet_the_optimality_conditions(size, method, penalty, seed):
    counts = Restarts(random_model(size, 0.8 / size**0.5, seed), rng=seed).advance(600 * size).counts()
    assert_optimal(counts, method, penalty)


@pytest.mark.parametrize("method", ["rise", "rple"])
def test_fits_are_optimal_on_a_cold_trajectory_and_on_many_rows(method):
    assert_optimal(Trajectory(published_model("lattice_ferro", 0.4, 1.0), rng=0).advance(10**7).counts(), method, 3e-4)
    assert_optimal(Restarts(published_model("lattice_ferro", 0.4, 2.0), rng=0).advance(10**5).counts(), method, 3e-3)


@pytest.mark.parametrize(("source", "beta", "size"), [(Trajectory, 0.9, 3 * 10**7), (Restarts, 2.0, 70_000)])
@pytest.mark.parametrize(("loss", "c"), [("rise", 0.1), ("rple", 0.05)])
def test_the_pipeline_tolerance_leaves_a_negligible_error(source, beta, size, loss, c):
    draws, rows = source(published_model("lattice_impurity", 0.4, beta), rng=0), None
    for _ in range(3):
        counts = draws.advance(size // 2).counts()
        rows = nodewise.estimate(counts, loss, c, rows)
        exact = learn(counts, loss, scaled_penalty(c, 16, samples_per_node(counts))).rows
        assert np.abs(rows - exact).max() < 1e-3


@given(st.integers(1, 20), st.integers(0, 999))
def test_counting_keeps_every_row(size, seed):
    spins = np.random.default_rng(seed).choice([-1, 1], (300, size), p=[0.9, 0.1])
    counts, (distinct, times) = Counts.from_spins(spins), np.unique(spins, axis=0, return_counts=True)
    assert sorted(zip(counts.spins.tolist(), counts.counts, strict=True)) == list(
        zip(distinct.tolist(), times, strict=True)
    )


@pytest.mark.parametrize(
    ("counts", "penalty", "message"),
    [
        (Counts.from_spins([[1, 1], [-1, 1]]), 0.1, "node 1 .* one value"),
        (Counts.from_spins([[1, 1], [-1, 1]], nodes=[0, 0]), 0.1, "node 1 .* no samples"),
        (Counts.from_spins([[1, 1], [-1, -1]]), 0, "node 0 .* perfectly"),
    ],
)
@pytest.mark.parametrize("method", LOSSES)
def test_a_node_with_no_optimum_is_named(counts, penalty, message, method):
    with pytest.raises(InputError, match=message):
        fit_nodes(counts, LOSSES[method], np.full(2, penalty))
