"""The comparison of two networks, beside the same test refitted with scikit-learn, and the optimal test's sampler."""

from functools import partial

import numpy as np
from models import questionnaire
from timing import Speed, cpu_seconds

from nstar.ising import compare, sample
from nstar.ising.change.ensembles import cliques
from nstar.ising.change.optimal import null_log_ratios

NODES, PERMUTATIONS, PEER_PERMUTATIONS = 14, 1000, 10


def scikit_learn_statistics(first, second):
    from sklearn.linear_model import LogisticRegression

    def couplings(spins):
        rows = np.empty((NODES, NODES))
        for node in range(NODES):
            design = 2.0 * spins
            design[:, node] = 2
            fit = LogisticRegression(fit_intercept=False, solver="newton-cholesky", tol=1e-6)
            rows[node] = fit.fit(design, spins[:, node]).coef_[0]
        np.fill_diagonal(rows, 0)
        return (rows + rows.T) / 2

    rng, pooled = np.random.default_rng(1), np.vstack([first, second])
    orders = [pooled, *(rng.permutation(pooled) for _ in range(PEER_PERMUTATIONS - 1))]
    return [np.abs(couplings(rows[: len(first)]) - couplings(rows[len(first) :])).max() for rows in orders]


def measure():
    groups = sample(questionnaire(NODES), 320, rng=0), sample(questionnaire(NODES, prevalence=-0.2), 200, rng=1)
    work = f"compare, 520 x {NODES}, {PERMUTATIONS:,} permutations"
    ours, found = cpu_seconds(partial(compare, *groups, permutations=PERMUTATIONS, rng=1, cores=1))
    theirs, statistics = cpu_seconds(partial(scikit_learn_statistics, *groups), repeats=1)
    assert abs(found.statistic - statistics[0]) < 1e-4
    peer, scaled = f"scikit-learn, scaled from {PEER_PERMUTATIONS}", theirs * PERMUTATIONS / PEER_PERMUTATIONS
    yield Speed(f"{work}, ridge", ours, peer, scaled, goal=2, limit=2)

    refitted = partial(compare, *groups, "ebic", rng=1, cores=1)
    refitted(permutations=19)
    ours, _ = cpu_seconds(partial(refitted, permutations=PERMUTATIONS), repeats=1, warm_up=False)
    yield Speed(f"{work}, ebic", ours, limit=20)

    ensemble = cliques(21 * 2**20, 20, 21 * 16, 0.3, "scattered")
    ours, ratios = cpu_seconds(partial(null_log_ratios, ensemble, 828, 10_000, rng=2))
    assert abs(np.exp(np.minimum(ratios, 0)).mean() - 0.5) < 0.03
    yield Speed("optimal change test, 2^20 cliques, 10,000 trials", ours, limit=1)
