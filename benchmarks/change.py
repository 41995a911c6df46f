"""The comparison of two networks, beside the same test refitted with scikit-learn, and the optimal test's sampler."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from timing import cpu_seconds

from nstar.ising import Model, compare, sample
from nstar.ising.change.ensembles import cliques
from nstar.ising.change.optimal import null_log_ratios

NODES, PERMUTATIONS, PEER_PERMUTATIONS = 14, 1000, 10


def questionnaire() -> tuple[np.ndarray, np.ndarray]:
    """320 and 200 answers to 14 questions, with the same 40 or so edges and different prevalences."""
    rng = np.random.default_rng(0)
    upper = np.triu(rng.normal(0.15, 0.2, (NODES, NODES)) * (rng.random((NODES, NODES)) < 0.45), 1)
    first, second = (Model(upper + upper.T, np.full(NODES, field)) for field in (0, -0.2))
    return sample(first, 320, rng), sample(second, 200, rng)


def scikit_learn_statistics(first: np.ndarray, second: np.ndarray) -> list[float]:
    from sklearn.linear_model import LogisticRegression

    def couplings(spins: np.ndarray) -> np.ndarray:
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


def measure() -> Iterator[dict]:
    groups = questionnaire()
    work = f"compare, 520 x 14, {PERMUTATIONS:,} permutations"
    ours, found = cpu_seconds(partial(compare, *groups, permutations=PERMUTATIONS, rng=1, cores=1))
    theirs, statistics = cpu_seconds(partial(scikit_learn_statistics, *groups), repeats=1)
    assert abs(found.statistic - statistics[0]) < 1e-4
    peer = {
        "peer": f"scikit-learn, scaled from {PEER_PERMUTATIONS}",
        "theirs": theirs * PERMUTATIONS / PEER_PERMUTATIONS,
    }
    yield {"work": work, "ours": ours, **peer, "goal": 2, "limit": 2}

    refitted = partial(compare, *groups, "ebic", rng=1, cores=1)
    refitted(permutations=19)
    ours, _ = cpu_seconds(partial(refitted, permutations=PERMUTATIONS), repeats=1, warm_up=False)
    yield {"work": f"{work}, EBIC refits", "ours": ours, "peer": None, "theirs": None, "goal": None, "limit": 20}

    ensemble = cliques(21 * 2**20, 20, 21 * 16, 0.3, "scattered")
    ours, ratios = cpu_seconds(partial(null_log_ratios, ensemble, 828, 10_000, rng=2))
    assert abs(np.exp(np.minimum(ratios, 0)).mean() - 0.5) < 0.03
    work = "optimal change test, 2^20 cliques, 10,000 trials"
    yield {"work": work, "ours": ours, "peer": None, "theirs": None, "goal": None, "limit": 1}
