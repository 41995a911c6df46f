from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom
from slow_ising import all_states, gibbs_law, numbers, random_model, update_matrices
from support import assert_follows

from nstar.errors import InputError
from nstar.ising import Model, Sampler, record_trajectory, sample
from nstar.ising.elimination import eliminate
from nstar.readers.model import read_model

COLD = Path(__file__).parent / "cases/cold-sampling"


def complete(size, coupling, field=0.0):
    return Model(coupling * (1 - np.eye(size)), np.full(size, field))


@given(st.integers(1, 10), st.floats(0, 1), st.sampled_from([0.3, 4.0]), st.integers(0, 999))
def test_the_conditionals_multiply_to_the_gibbs_law(size, density, strength, seed):
    dense = random_model(size, strength, seed)
    model = Model(dense.couplings * nx.to_numpy_array(nx.gnp_random_graph(size, density, seed)), dense.fields)
    tables, states, law = eliminate(model), all_states(size), 1.0
    for step, node in enumerate(tables.nodes):
        parents = tables.parents[tables.starts[step] : tables.starts[step + 1]]
        up = tables.chances[tables.offsets[step] + numbers(states[:, parents[::-1]])]
        law *= np.where(states[:, node] > 0, up, 1 - up)
    assert law == pytest.approx(gibbs_law(model), abs=1e-12)


def test_draws_follow_the_gibbs_law():
    model = random_model(9, 0.4, 0)
    assert_follows(np.bincount(numbers(sample(model, 200_001, rng=0)), minlength=512), gibbs_law(model))


def test_a_large_cold_tree_is_exact():
    tree = nx.random_labeled_tree(400, seed=0)
    sampler, (u, v) = Sampler(Model(1.5 * nx.to_numpy_array(tree, range(400)))), np.array(tree.edges).T
    spins = sampler.draw(4000, 0)
    assert sampler.exact
    assert (spins[:, u] * spins[:, v]).mean() == pytest.approx(np.tanh(1.5), abs=0.002)


def test_a_lattice_in_any_order_is_exact():
    order = np.random.default_rng(0).permutation(144)
    assert Sampler(Model(nx.to_numpy_array(nx.grid_2d_graph(12, 12))[np.ix_(order, order)])).exact


def test_a_wide_model_is_approximate_says_so_and_is_right():
    with pytest.warns(UserWarning, match="approximate"):
        one, two = (sample(complete(30, 0.025, 0.02), 20_000, rng=0) for _ in range(2))
    sums = 2 * np.arange(31) - 30
    law = binom.pmf(np.arange(31), 30, 0.5) * np.exp(0.025 * sums**2 / 2 + 0.02 * sums)
    assert_follows(np.bincount((one > 0).sum(axis=1), minlength=31), law / law.sum())
    assert np.array_equal(one, two)


def test_chains_that_never_mix_are_refused_whatever_the_signs(run):
    signs = np.random.default_rng(0).choice([-1, 1], 30)
    np.savetxt("cold.txt", complete(30, 0.2).couplings * np.outer(signs, signs))
    assert "still fail" in run.refusal("sample", "--couplings", "cold.txt", "-n", 10, "-o", "out.csv", "--max-gap", 16)
    assert [path.name for path in Path().iterdir()] == ["cold.txt"]


def test_a_small_cold_model_is_exact_and_repeatable(run):
    model = "--couplings", COLD / "couplings.csv", "--fields", COLD / "fields.csv"
    first, _ = (run.record("sample", *model, "-n", 20_000, "-o", name) for name in ("one.csv", "two.csv"))
    assert (first["method"], first["exact"]) == ("variable elimination", True)
    assert Path("one.csv").read_text() == Path("two.csv").read_text()
    assert Path("one.csv").read_text().startswith("s0,s1,s2,")
    spins = np.loadtxt("one.csv", delimiter=",", skiprows=1)
    assert spins.shape == (20_000, 10)
    assert spins.mean() == pytest.approx(0.760068, abs=0.02)
    assert (spins.sum(axis=1) > 0).mean() == pytest.approx(0.880472, abs=0.01)


def test_recorded_updates_follow_the_glauber_rule():
    model = random_model(3, 0.6, 0)
    nodes, spins = record_trajectory(model, 60_000, rng=0, restart_every=1)
    seen = np.zeros((3, 8, 8))
    np.add.at(seen, (nodes[1::2], numbers(spins[::2]), numbers(spins[1::2])), 1)
    assert_follows(seen, update_matrices(model, "glauber") / 24)


@pytest.mark.parametrize(
    "text",
    [
        "a,b,J\nA,B,0.5\nB,C,-0.25\n",
        "A\tB\t0.5\nB\tC\t-0.25\nC\tB\t-0.25\n",
        "My model\nfrom;to;weight\nA;B;0,5\nB;C;-0,25\n",
        ",a,b,J\n0,A,B,0.5\n1,B,C,-0.25\n",
        "a,b,weight01,J\nA,B,2,0.5\nB,C,-1,-0.25\n",
        "J,a,b\n0.5,A,B\n-0.25,B,C\n",
        "i,j,weight\n1,2,0.5\n2,3,-0.25\n",
        "i,j,J\n1,2,0.5\n2,3,-0.25\n1,3,0\n",
        "A,B,C\n0,0.5,0\n0.5,0,-0.25\n0,-0.25,0\n",
        ",A,B,C\nA,0,0.5,0\nC,0,-0.25,0\nB,0.5,0,-0.25\n",
        "0 0.5 0\n0.5 0 -0.25\n0 -0.25 0\n",
        "0,1,2\n0,0.5,0\n0.5,0,-0.25\n0,-0.25,0\n",
        "0,1,0.5\n1,2,-0.25\n0,2,0\n",
    ],
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_couplings_in_every_layout(tmp_path, text):
    (tmp_path / "model.csv").write_text(text)
    assert read_model(tmp_path / "model.csv").model.couplings.tolist() == [[0, 0.5, 0], [0.5, 0, -0.25], [0, -0.25, 0]]


def test_the_zero_one_scale_gives_the_same_law(tmp_path):
    (tmp_path / "weights.csv").write_text("A,B,2\n")
    (tmp_path / "thresholds.csv").write_text("node,value\nB,-1\nA,0.5\n")
    model, names = read_model(tmp_path / "weights.csv", tmp_path / "thresholds.csv", "01")
    law = np.exp([0, -1, 0.5, 1.5])
    assert (names, gibbs_law(model)) == (["B", "A"], pytest.approx(law / law.sum()))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A,B,0.5\nB,A,0.4\n", "line 2.*another value"),
        ("A,A,0.5\n", "two different nodes"),
        ("A,B,0.5\nb,C,1\n", "only in case"),
        ("a,b,weight01\nA,B,2\n", "other scale"),
        ("A,B\n0,0.5\n0.4,0\n", "symmetric"),
        ("A,B\n1,0.5\n0.5,1\n", "zero diagonal"),
        ("a,b,J\nA,B,strong\n", "line 2.*not a finite number"),
        ("A,B,C,D\n" + "0,1,1,0\n" * 9, "neither"),
        ("A,B,C\n" + "0,1,1\n1,0,0\n1,1,0\n" * 9, "line 3"),
    ],
)
def test_bad_couplings_are_refused(tmp_path, text, cause):
    (tmp_path / "model.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_model(tmp_path / "model.csv")
