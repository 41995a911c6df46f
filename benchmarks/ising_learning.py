"""Node-wise l1 logistic regression beside skglm and adelie, and the cost of `joint` beside D-RPLE."""

from functools import partial

import numpy as np
from models import torus
from timing import Speed, cpu_seconds

from nstar.ising import Restarts, learn, run_chain
from nstar.ising.joint import fit_jointly
from nstar.studies.dynamics import nodewise
from nstar.studies.dynamics.models import published_model
from nstar.studies.dynamics.random_graphs import random_model
from nstar.studies.dynamics.recovery import open_source

ACCURACY = 1e-6
TIMED_NODES = 4


def objective(x, y, weights, penalty, slopes, intercept):
    return weights @ np.logaddexp(0, -y * (x @ slopes + intercept)) + penalty * np.abs(slopes).sum()


def by_skglm(x, y, weights, penalty, tolerance):
    from skglm import datafits, penalties, solvers

    solver = solvers.ProxNewton(tol=tolerance, fit_intercept=True)
    found = solver.solve(x, y, datafits.Logistic(), penalties.L1(penalty))[0]
    return found[:-1], found[-1]


def by_adelie(x, y, weights, penalty, tolerance):
    import adelie

    family, path = adelie.glm.binomial((y + 1) / 2, weights=weights), np.array([penalty])
    state = adelie.grpnet(
        x, family, lmda_path=path, tol=tolerance, irls_tol=tolerance, early_exit=False, progress_bar=False
    )
    return state.betas.toarray()[-1], state.intercepts[-1]


def peer_seconds(solve, spins, weights, penalty, rows):
    """At the peer's loosest tolerance that is accurate enough, scaled up from a few nodes, with no set-up."""
    total = 0.0
    for node in range(TIMED_NODES):
        problem = np.asfortranarray(np.delete(spins, node, axis=1), float), spins[:, node] * 1.0, weights, penalty
        ours = objective(*problem, 2 * np.delete(rows[node], node), 2 * rows[node, node])
        assert ours < objective(*problem, *solve(*problem, 1e-10)) + ACCURACY
        for tolerance in 10.0 ** -np.arange(2, 11):
            if objective(*problem, *solve(*problem, tolerance)) < ours + ACCURACY:
                break
        total += cpu_seconds(partial(solve, *problem, tolerance), warm_up=False)[0]
    return total * spins.shape[1] / TIMED_NODES


def nodewise_fit(rows, columns, draws, goal):
    model, rng = torus(rows, columns, 0.3), np.random.default_rng(1)
    spins = np.array([run_chain(model, 30 * model.size, rng=rng) for _ in range(draws)])
    penalty = 2 * np.sqrt(np.log(model.size) / draws)
    # Their slopes are twice our couplings. Our time includes merging equal rows; theirs does not.
    ours, fit = cpu_seconds(lambda: learn(spins, "rple", 2 * penalty))
    distinct, counts = np.unique(spins, axis=0, return_counts=True)
    peers = {
        "skglm": peer_seconds(by_skglm, spins, np.full(draws, 1 / draws), penalty, fit.rows),
        "adelie": peer_seconds(by_adelie, distinct, counts / draws, penalty, fit.rows),
    }
    peer = min(peers, key=peers.get)
    work = f"node-wise l1 logistic fit, p = {model.size:,}, n = {draws:,}"
    return Speed(work, ours, peer, peers[peer], goal)


def joint_cost(graph, regime, beta, samples, constant):
    rng, model = np.random.default_rng(0), published_model(graph, 0.4, beta)
    draws = [open_source(model, regime, "glauber", rng).advance(samples).counts() for _ in range(40)]
    ours = cpu_seconds(lambda: [fit_jointly(counts, 0.4) for counts in draws])[0] / len(draws)
    theirs = cpu_seconds(lambda: [nodewise.estimate(counts, "rple", constant) for counts in draws])[0] / len(draws)
    work = f"joint, {graph}, {regime}, beta = {beta}, m = {samples:,}"
    return Speed(work, ours, "our D-RPLE", theirs, goal=0.2)


def measure():
    yield nodewise_fit(4, 4, 100_000, 2)
    yield nodewise_fit(10, 10, 10_000, 5)
    yield nodewise_fit(20, 50, 5_000, 5)
    yield joint_cost("lattice_ferro", "T", 0.7, 400_000, 0.05)
    yield joint_cost("lattice_spin_glass", "T", 1.4, 60_000, 0.05)
    yield joint_cost("lattice_ferro", "M", 1.5, 10_000, 0.05)
    yield joint_cost("regular3_spin_glass", "M", 1.5, 4_000, 0.3)
    model = random_model(200, 0.3, 1.0, 0.3, 0)
    counts = Restarts(model, rng=0).advance(300_000).counts()
    seconds, found = cpu_seconds(lambda: fit_jointly(counts), repeats=1)
    assert (np.sign(found - np.diag(found.diagonal())) != np.sign(model.couplings)).sum() <= 4
    yield Speed("joint, 200 spins, m = 300,000", seconds)
