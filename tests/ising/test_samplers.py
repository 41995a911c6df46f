"""Every sampler against exact transition probabilities."""

from collections import Counter

import numpy as np
import pytest
from slow_ising import as_table, gibbs_law, node_chances, numbers, random_model, update_matrices
from support import assert_follows

from nstar.errors import InputError
from nstar.ising import Model, Restarts, Trajectory, run_chain, sample
from nstar.ising.exact import Independent
from nstar.ising.model import RULES
from nstar.ising.tabled import TabledChain
from nstar.ising.trajectory import SparseChain

MODEL = random_model(3, 0.8, seed=1)
START = np.array([1, -1, 1], np.int8)
ENGINES = [TabledChain, SparseChain]


def test_independent_draws_follow_the_gibbs_law():
    model = random_model(9, 0.3, seed=2)
    assert_follows(np.bincount(numbers(sample(model, 100_000, rng=0)), minlength=512), gibbs_law(model))
    counts = Independent(model, rng=0).advance(10**5).advance(10**9).counts()
    assert counts.total == 10**9 + 10**5
    assert_follows(np.bincount(numbers(counts.spins), counts.counts, 512), gibbs_law(model))


@pytest.mark.parametrize("rule", RULES)
def test_run_chain_has_the_exact_law_after_a_few_steps(rule):
    law, matrices = np.full(8, 1 / 8), update_matrices(MODEL, rule)
    for time in range(4):
        law = law @ np.tensordot(node_chances(3, rule, time), matrices, 1)
    rng = np.random.default_rng(0)
    ends = [numbers(run_chain(MODEL, 4, rule, rng)) for _ in range(4000)]
    assert_follows(np.bincount(ends, minlength=8), law)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("move", ["step", "skip"])
@pytest.mark.parametrize("engine", ENGINES)
def test_the_whole_table_of_counts_has_the_exact_law(engine, move, rule):
    """Two calls, so that a wait is cut and a sweep resumes in the middle."""
    matrices, paths = update_matrices(MODEL, rule), Counter({(numbers(START), ()): 1.0})
    for time in range(5):
        paths, earlier = Counter(), paths
        for (state, cells), chance in earlier.items():
            for node, picked in enumerate(node_chances(3, rule, time)):
                for after in (state, state ^ 1 << node):
                    cell = tuple(sorted([*cells, 8 * node + after]))
                    paths[after, cell] += chance * picked * matrices[node, state, after]
    law = Counter()
    for (_, cells), chance in paths.items():
        law[cells] += chance
    rng, seen = np.random.default_rng(0), Counter()
    for _ in range(2500):
        chain = engine(MODEL, START.copy(), RULES[rule], rng)
        getattr(chain, move)(0, 1)
        getattr(chain, move)(1, 4)
        seen[tuple(np.repeat(np.arange(24), as_table(chain.counts()).ravel()))] += 1
    assert seen.keys() <= law.keys()
    assert_follows([seen[cells] for cells in law], list(law.values()))


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("move", ["step", "skip"])
@pytest.mark.parametrize("engine", ENGINES)
def test_long_waits_on_a_cold_chain_give_the_exact_mean_counts(engine, move, rule):
    model, steps = Model(1.1 * (1 - np.eye(3)), [0.1, 0, -0.4]), 3000
    law, matrices, expected = np.eye(8)[numbers(START)], update_matrices(model, rule), np.zeros((3, 8))
    for time in range(steps):
        cells = node_chances(3, rule, time)[:, None] * (law @ matrices)
        expected, law = expected + cells, cells.sum(axis=0)
    rng, tables = np.random.default_rng(0), []
    for _ in range(600):
        chain = engine(model, START.copy(), RULES[rule], rng)
        getattr(chain, move)(0, steps)
        tables.append(as_table(chain.counts()))
    assert (np.sum(tables, axis=(1, 2)) == steps).all()
    error = np.sqrt(np.maximum(np.var(tables, axis=0), expected) / len(tables))
    assert (np.abs(np.mean(tables, axis=0) - expected) <= 4.5 * error).all()


def test_remembered_sweeps_have_the_exact_transition_law():
    """Given its node and the state before, an update's outcome is a coin whose bias is known."""
    model = random_model(5, 0.8, seed=6)
    chain = TabledChain(model, np.ones(5, np.int8), RULES["metropolis_sweep"], np.random.default_rng(0))
    chain.step(0, 3)
    chain.step(3, 5 * 10**6 - 3)
    table, matrices = as_table(chain.counts()), update_matrices(model, "metropolis_sweep")
    assert (table.sum(axis=1) == 10**6).all()
    for node in range(5):
        before = table[node - 1]
        mean, variance = before @ matrices[node], before @ (matrices[node] * (1 - matrices[node]))
        # The run's first and last states may shift one count.
        assert (np.abs(table[node] - mean) <= 4.5 * np.sqrt(variance) + 2).all()


@pytest.mark.parametrize("rule", ["glauber", "metropolis"])
@pytest.mark.parametrize("size", [4, 9])
@pytest.mark.parametrize("batches", [[10], [10, 40, 300, 300], [10**7]], ids=["rows", "table", "multinomial"])
def test_restarts_have_the_exact_law(rule, size, batches):
    model, rng = random_model(size, 0.5, seed=3), np.random.default_rng(0)
    batches = [batch * (size << size) // 64 for batch in batches]
    table = 0
    for _ in range(1 + 300_000 // sum(batches) // (1 if size > 4 else 30)):
        source = Restarts(model, rule, rng)
        for batch in batches:
            source.advance(batch)
        assert source.counts().total == sum(batches)
        table = table + as_table(source.counts())
    assert_follows(table, update_matrices(model, rule).mean(axis=1) / size)


@pytest.mark.parametrize("rule", ["glauber", "metropolis"])
def test_restarts_by_edges_are_those_by_tables(rule, monkeypatch):
    model = random_model(150, 0.1, seed=5)
    by_edges = Restarts(model, rule, rng=0).advance(20_000).counts()
    monkeypatch.setattr("nstar.ising.restarts._BYTE_TABLES_UP_TO", model.size)
    assert np.array_equal(by_edges.states, Restarts(model, rule, rng=0).advance(20_000).counts().states)


@pytest.mark.parametrize("source", [Trajectory, Restarts])
def test_updates_of_a_large_model_follow_their_conditional_law(source):
    model = random_model(70, 0.1, seed=4)
    counts = source(model, "glauber", rng=0).advance(60_000).counts()
    spins, rows = counts.spins, np.arange(len(counts.counts))
    mean = np.tanh(model.fields[counts.nodes] + (model.couplings[counts.nodes] * spins).sum(axis=1))
    for probe in (1, mean, spins[:, 69]):
        probe = probe * (counts.nodes != 69)
        score = counts.counts @ ((spins[rows, counts.nodes] - mean) * probe)
        assert abs(score) < 4.5 * np.sqrt(counts.counts @ ((1 - mean**2) * probe**2))


@pytest.mark.parametrize("size", [6, 20])
@pytest.mark.parametrize("rule", RULES)
def test_a_frozen_chain_runs_a_trillion_steps_at_once(size, rule):
    counts = Trajectory(Model(9 * (1 - np.eye(size))), rule, rng=0).advance(10**12).counts()
    assert counts.total == 10**12
    assert np.bincount(counts.nodes, counts.counts) / 10**12 == pytest.approx(1 / size, rel=1e-4)


def test_the_flip_table_matches_the_definition():
    for rule, code in RULES.items():
        stay = update_matrices(MODEL, rule).diagonal(axis1=1, axis2=2).T
        assert MODEL.flip_table(code) == pytest.approx(1 - stay)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Model([[0, 1], [0, 0]]), "symmetric"),
        (lambda: Model(np.eye(2)), "diagonal"),
        (lambda: Model([[0, np.nan], [np.nan, 0]]), "finite"),
        (lambda: Model(np.zeros((2, 2)), [1]), "2 fields"),
        (lambda: run_chain(MODEL, -1), "steps"),
        (lambda: run_chain(MODEL, 1, "gibbs"), "update rule"),
        (lambda: run_chain(MODEL, 1, start=[0, 1, 1]), "-1 or"),
        (lambda: Restarts(MODEL, "metropolis_sweep"), "uniform node"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
