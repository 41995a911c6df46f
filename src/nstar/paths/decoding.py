"""Where the path is: the best one, and the posterior of each node. In double precision and in logs."""

import math

import numpy as np
from scipy.special import gammaln, logsumexp

from nstar.jit import kernel
from nstar.paths.layout import Layout
from nstar.paths.walks import require_known_start


def best_path(layout: Layout, field: np.ndarray) -> np.ndarray:
    """The columns of the path with the largest sum. Ties go to the smaller column, from the last row back."""
    table = _table(layout, field)
    table[0, : layout.first][np.isinf(layout.entry)] = -np.inf
    _accumulate(table, layout.right, layout.left, False)
    path = np.empty(layout.rows, np.int64)
    _trace_back(table, layout.right, layout.left, path)
    return path


def log_ratio(layout: Layout, field: np.ndarray, mu: float, prior: str = "uniform") -> float:
    """The log likelihood ratio of a path of mean `mu` from the prior, against standard normal noise.

    Under `uniform`, each step is uniform over the moves that stay inside. `polya` is for the lattice with a = 0.
    """
    table = _log_terms(layout, field, mu, prior)
    _accumulate(table, layout.right, layout.left, True)
    return float(logsumexp(table[-1]))


def posterior(layout: Layout, field: np.ndarray, mu: float, prior: str = "uniform") -> np.ndarray:
    """The chance that the path visits each node, given that there is one, as [row, column]."""
    terms = _log_terms(layout, field, mu, prior)
    forward, backward = terms.copy(), terms[::-1].copy()
    _accumulate(forward, layout.right, layout.left, True)
    _accumulate(backward, layout.left, layout.right, True)
    return np.exp(forward + backward[::-1] - np.where(np.isinf(terms), 0, terms) - logsumexp(forward[-1]))


def _table(layout: Layout, field: np.ndarray) -> np.ndarray:
    layout.check(field)
    return layout.unpack(np.asarray(field, float), -np.inf)


def _log_terms(layout: Layout, field: np.ndarray, mu: float, prior: str) -> np.ndarray:
    """Terms whose sum along a path is the log of its prior chance times its likelihood ratio."""
    terms, (n, width) = mu * _table(layout, field) - mu * mu / 2, layout.shape
    terms[0, : layout.first] += layout.entry
    k = np.arange(width)
    if prior == "polya":
        require_known_start(layout)
        # A path's chance depends on its end alone: 1 / (n C(n - 1, k)).
        terms[-1] += gammaln(k + 1) + gammaln(n - k) - gammaln(n + 1)
    else:
        terms[:-1] -= np.log(np.minimum(k, layout.left) + 1 + np.minimum(width - 1 - k + layout.growth, layout.right))
    return terms


@kernel
def _accumulate(table: np.ndarray, behind: int, ahead: int, total: bool) -> None:
    """Add to each entry the largest of its parents in the row before or, for a `total`, their log-sum-exp."""
    rows, width = table.shape
    for i in range(1, rows):
        for k in range(width):
            first, stop, best = max(k - behind, 0), min(k + ahead + 1, width), -math.inf
            for parent in range(first, stop):
                best = max(best, table[i - 1, parent])
            if total and best > -math.inf:
                share = 0.0
                for parent in range(first, stop):
                    share += math.exp(table[i - 1, parent] - best)
                best += math.log(share)
            table[i, k] += best


@kernel
def _trace_back(table: np.ndarray, behind: int, ahead: int, path: np.ndarray) -> None:
    first, stop = 0, table.shape[1]
    for i in range(len(path) - 1, -1, -1):
        best = first
        for k in range(first, stop):
            if table[i, k] > table[i, best]:
                best = k
        path[i] = best
        first, stop = max(best - behind, 0), min(best + ahead + 1, table.shape[1])
