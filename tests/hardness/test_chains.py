import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import assert_follows, reference

from nstar.errors import InputError
from nstar.mcmc import gadgets
from nstar.mcmc.mixing import Chain
from nstar.mcmc.simulate import simulate


@reference("hardness", "resampling_tv")
def test_resampling(entry):
    inputs = entry["inputs"]
    chain = gadgets.resampling_chain(inputs["D0"], inputs["D1"], inputs["delta"])
    for name, start in (("start_D0", inputs["D0"]), ("start_state_0", 0)):
        assert chain.distances(inputs["t"], start) == pytest.approx(entry["value"][name], abs=1e-12)


@reference("hardness", "pspace_tmix")
def test_machine(entry):
    bits, satisfying, weight, distance = (entry["inputs"][name] for name in ("s", "satisfying", "w", "eps"))
    assert gadgets.machine_chain(bits, satisfying, weight).mixing_time(distance) == entry["value"]


@reference("hardness", "conp_tmix_worst_start")
def test_hypercube(entry):
    n, solutions, loop = (entry["inputs"][name] for name in ("n", "satisfying", "H"))
    assert gadgets.hypercube_chain(n, solutions, loop).mixing_time(1 / 3) == entry["value"]


@reference("hardness", "conp_one_solution")
def test_one_solution(entry):
    n, value = entry["inputs"]["n"], entry["value"]
    chain = gadgets.hamming_chain(n, entry["inputs"]["H"])
    assert gadgets.hamming_chain(n, n).mixing_time(1 / 3, 0) == value["T_unsat"]
    assert chain.mixing_time(1 / 3, 0) == value["tmix_from_solution"]
    assert chain.distances([2 * value["T_unsat"]], 0) == pytest.approx([value["tv_at_2T_from_solution"]], abs=1e-9)


@reference("hardness", "curie_weiss_tv")
def test_curie_weiss(entry):
    n, beta, steps = (entry["inputs"][name] for name in ("n", "beta", "steps"))
    tolerance = 1e-10 if n == 8 else 1e-7
    assert gadgets.curie_weiss_chain(n, beta).distances([steps], n) == pytest.approx([entry["value"]], abs=tolerance)


def test_the_hamming_distance_is_as_far_from_stationarity_as_the_walk_from_symmetric_starts():
    full, lumped = gadgets.hypercube_chain(6, [5], 1296), gadgets.hamming_chain(6, 1296)
    for start, counterpart in ((5, 0), (58, 6), (np.full(64, 1 / 64), gadgets.uniform_start(6))):
        assert lumped.distances(range(40), counterpart) == pytest.approx(full.distances(range(40), start), abs=1e-12)


def test_the_machine_mixes_fast_only_for_an_odd_number_of_solutions():
    for solutions in itertools.chain.from_iterable(itertools.combinations(range(4), size) for size in range(5)):
        assert (gadgets.machine_chain(2, solutions, 1e4).mixing_time(1 / 4) < 1000) == (len(solutions) % 2 == 1)


@pytest.mark.parametrize(
    "chain",
    [
        gadgets.with_entry(gadgets.resampling_chain([0.5, 0.5, 0], [0, 0.1, 0.9], 0.3, share=0.1), [1, 0, 0]),
        gadgets.machine_chain(2, [1], 7),
        gadgets.hamming_chain(60, 12000 * 2.0**60),
        gadgets.curie_weiss_chain(100, 1.5),
    ],
)
def test_the_stationary_law_is_stationary(chain):
    assert chain.transitions.sum(axis=1) == pytest.approx(1)
    assert chain.stationary @ chain.transitions == pytest.approx(chain.stationary, rel=1e-10, abs=0)


@given(st.integers(0, 10**6), st.floats(0.001, 0.9), st.sampled_from([None, 0]))
def test_mixing_time_agrees_with_stepping(seed, distance, start):
    weights = np.random.default_rng(seed).random((5, 5)) ** 6
    chain = Chain.walk(weights + weights.T + 0.01).lazy()
    laws, steps = np.eye(5)[: 5 if start is None else 1], 0
    while np.abs(laws - chain.stationary).sum(axis=1).max() / 2 > distance:
        laws, steps = laws @ chain.transitions, steps + 1
    assert chain.mixing_time(distance, start) == steps


def test_times_that_cannot_be_trusted_and_chains_that_cannot_be_stored_are_not_given():
    assert gadgets.hamming_chain(60, 12000 * 2.0**60).mixing_time(1 / 4, 30) is None
    with pytest.raises(InputError, match="at most 2048"):
        gadgets.hypercube_chain(30, [], 1)


def test_simulated_draws_follow_the_thinned_chain():
    chain = gadgets.curie_weiss_chain(6, 1.2)
    path = simulate(chain, [0, 6], 30000, thin=3, rng=0)
    moves = np.zeros((7, 7))
    np.add.at(moves, (path[:, :-1], path[:, 1:]), 1)
    assert_follows(moves, moves.sum(axis=1, keepdims=True) / moves.sum() * np.linalg.matrix_power(chain.transitions, 3))
    assert (simulate(chain, [0, 6], 100, thin=3, rng=0) == path[:, :100]).all()
