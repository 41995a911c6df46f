import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from slow_ising import objective, random_model

from nstar.cli.main import main
from nstar.ising import Model, Restarts, Trajectory, sample
from nstar.ising.exact import Independent
from nstar.ising.joint import fit_jointly
from nstar.ising.tied import RIDGE, NodeRows, Tied
from nstar.studies.dynamics.random_graphs import random_model as sparse_model


def slow_loss(counts, edges, theta):
    matrix = np.diag(theta[: counts.size])
    matrix[tuple(edges.T)] = matrix[tuple(edges.T[::-1])] = theta[counts.size :]
    totals = np.bincount(counts.nodes, counts.counts)
    losses = [totals[node] * objective(counts, "rple", 0, node, row)[0] for node, row in enumerate(matrix)]
    return sum(losses) + RIDGE * theta @ theta / 2


@given(st.integers(3, 19), st.integers(0, 999))
def test_the_tied_likelihood_matches_the_sum_over_nodes(size, seed):
    rng = np.random.default_rng(seed)
    counts = Restarts(random_model(size, 0.2, seed), rng=rng).advance(60 * size).counts()
    pairs = rng.permutation(np.argwhere(np.triu(np.ones((size, size)), 1)))
    edges, absent = pairs[: rng.integers(len(pairs))], pairs[-1]
    model = Tied(NodeRows(counts), edges)
    theta, free = rng.normal(0, 0.2, model.count), np.arange(model.count)
    loss, slope, hessian = model.expand(theta, free)
    assert loss == pytest.approx(slow_loss(counts, edges, theta))
    direction = rng.normal(size=model.count) * 1e-5
    change = slow_loss(counts, edges, theta + direction) - slow_loss(counts, edges, theta - direction)
    assert change == pytest.approx(2 * slope @ direction, rel=1e-4, abs=1e-8)
    assert approx_fprime(theta, lambda at: model.expand(at, free)[1], 1e-7) == pytest.approx(hessian, abs=1e-3)

    # A candidate's slope and information are those that it would have as one more parameter.
    wider = Tied(NodeRows(counts), np.vstack([edges, absent]))
    _, slope, wide_hessian = wider.expand(np.append(theta, 0), np.arange(wider.count))
    pull, information = model.candidates(theta, free, np.linalg.inv(hessian))
    assert pull[tuple(absent)] == pytest.approx(-slope[-1])
    assert information[tuple(absent)] == pytest.approx(1 / np.linalg.inv(wide_hessian)[-1, -1])


@pytest.mark.parametrize("alpha", [0, 0.3])
@pytest.mark.parametrize("fields", [0, 0.4])
@pytest.mark.parametrize("source", [Trajectory, Restarts, Independent])
def test_ample_data_give_the_true_graph_and_weights(source, fields, alpha):
    model = sparse_model(11, 0.3, 0.7, fields, 0)
    estimate = fit_jointly(source(model, rng=0).advance(400_000).counts(), alpha)
    assert (np.sign(estimate - np.diag(estimate.diagonal())) == np.sign(model.couplings)).all()
    assert estimate == pytest.approx(model.couplings + np.diag(model.fields), abs=0.05)


def test_independent_spins_seldom_get_an_edge():
    rng, empty = np.random.default_rng(0), Model(np.zeros((12, 12)))
    # The level is 1 / (2 sqrt(m)) = 1%, so 9 or more of 200 has a chance of 2e-4.
    found = [
        fit_jointly(Restarts(empty, rng=rng).advance(2500).counts())[np.triu_indices(12, 1)].any() for _ in range(200)
    ]
    assert sum(found) < 9


def test_the_commands_offer_the_method(tmp_path, capsys):
    model = sparse_model(6, 0.4, 0.6, 0.3, 0)
    np.savetxt(tmp_path / "data.csv", sample(model, 5000, rng=0), "%d", ",", header="a,b,c,d,e,f", comments="")
    np.save(tmp_path / "model.npy", model.couplings)
    options = ["--method", "joint", "--alpha", "0.4", "--json"]
    assert main(["learn", str(tmp_path / "data.csv"), *options]) == 0
    edges = json.loads(capsys.readouterr().out)["edges"]
    found = {("abcdef".index(edge["a"]), "abcdef".index(edge["b"])) for edge in edges}
    assert found == set(map(tuple, np.argwhere(np.triu(model.couplings))))
    assert main(["plan", "--couplings", str(tmp_path / "model.npy"), "--replicates", "40", *options]) == 0
    assert json.loads(capsys.readouterr().out)["status"] == "reached"
