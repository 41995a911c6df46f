"""The `joint` estimator: a stepwise search over the edges of one tied conditional likelihood.

It starts from a node-wise l1 fit, then alternates two moves until the graph repeats.

- Grow: add the pairs that look promising, generously. A swap needs no move of its own: a pair that would
  beat a present edge gains at least as much when added beside it.
- Prune: drop edges, weakest first, while their likelihood ratio is below a price.

The price is the least that keeps the expected number of false edges below 1 / (2 sqrt(m)), given how well
the data determine each absent pair. Given the least coupling alpha, an edge must also exceed alpha / 2.
Well-determined pairs then cannot pass for edges at all, and the price falls.

On a cold chain a field and an edge look much alike, so free fields cost many samples. They are fitted only
if a test at the same level finds any, and no graph without them does as well.
"""

import bisect
import copy

import numpy as np
from scipy.linalg.lapack import dposv
from scipy.special import chdtri, ndtr

from nstar.ising.counts import Counts
from nstar.ising.losses import LOGISTIC
from nstar.ising.solver import fit_nodes, samples_per_node
from nstar.ising.tied import NodeRows, Tied

_ROUNDS, _TRIAL_ROUNDS = 12, 3
_ADDED_PER_NODE = 2
# These shape only the starting graph.
_ROUGH_PENALTY, _ROUGH_TOLERANCE, _ROUGH_EDGE = 0.4, 0.3, 0.15
_PRICES = np.arange(1, 60, 0.125).tolist()
# A change of coupling this small leaves the likelihood quadratic, so its Wald statistic is its likelihood ratio.
_QUADRATIC = 0.25
# An edge whose Wald gain is this far above the price is kept without a refit.
_CLEAR = 8.0
_ACCURACY = 0.03


def fit_jointly(data: Counts, alpha: float = 0.0) -> np.ndarray:
    """Symmetric couplings, with the fields on the diagonal. `alpha` is the least |J| of an edge, if known."""
    search = _Search(data, alpha)
    settled = search.settle(_TRIAL_ROUNDS)
    if not settled and not search.needs_fields():
        search.settle(_ROUNDS)
    if not search.needs_fields():
        return search.estimate()
    search.set_fields(True)
    search.settle(_ROUNDS)
    # A field may only have stood in for an edge that the first search had missed.
    bare = copy.copy(search)
    bare.set_fields(False)
    bare.settle(_TRIAL_ROUNDS)
    return min(search, bare, key=lambda each: each.cost(search.price)).estimate()


class _Search:
    """`theta` holds the fields, then the couplings of `model.edges`; those not `free` are 0."""

    _free: np.ndarray
    _covariance: np.ndarray

    def __init__(self, data: Counts, alpha: float) -> None:
        self._size, self._alpha, self._rows = data.size, alpha, NodeRows(data)
        self._level, self.price = 0.5 / np.sqrt(data.total), 0.0
        self._upper = np.less.outer(np.arange(data.size), np.arange(data.size))
        penalty = _ROUGH_PENALTY / np.sqrt(np.maximum(samples_per_node(data), 1))
        rough = fit_nodes(data, LOGISTIC, penalty, None, _ROUGH_TOLERANCE)
        couplings = (rough + rough.T) / 2
        edges = np.argwhere(self._upper & (np.abs(couplings) > max(alpha / 2, _ROUGH_EDGE)))
        self._fields, self._field_price = False, chdtri(data.size, self._level) / 2
        self._rebuild(edges, np.zeros(data.size), couplings[tuple(edges.T)])

    def settle(self, rounds: int) -> bool:
        """Grow and prune; True once a graph comes round again."""
        seen: set[bytes] = set()
        for _ in range(rounds):
            before = self._support()
            if self._grow() or not seen:
                self._prune()
            seen.add(before)
            if self._support() in seen:
                return True
        return False

    def _support(self) -> bytes:
        edges = self._edges()
        return np.sort(edges[:, 0] * self._size + edges[:, 1]).tobytes()

    def estimate(self) -> np.ndarray:
        theta = self._model.fit(self._theta, self._free, 1e-8)[0]
        matrix = np.zeros((self._size, self._size))
        matrix[tuple(self._model.edges.T)] = theta[self._size :]
        return matrix + matrix.T + np.diag(theta[: self._size])

    def needs_fields(self) -> bool:
        """Whether a score test, and then a likelihood ratio, reject that all fields are 0."""
        wider = np.concatenate([np.arange(self._size), self._free])
        loss, slope, hessian = self._model.expand(self._theta, wider)
        if slope @ dposv(hessian, slope)[1] / 2 < self._field_price / 1.5:
            return False
        return loss - self._model.fit(self._theta, wider, _ACCURACY)[1] > self._field_price

    def set_fields(self, free: bool) -> None:
        self._fields = free
        self._rebuild(self._edges(), np.zeros(self._size), self._theta[self._free[self._free >= self._size]])

    def cost(self, price: float) -> float:
        loss = self._model.expand(self._theta, np.arange(self._model.count), False)[0]
        return loss + price * len(self._edges()) + self._field_price * self._fields

    def _grow(self) -> bool:
        present = self._edges()
        pull, information = self._model.candidates(self._theta, self._free, self._covariance)
        absent = self._upper.copy()
        absent[tuple(present.T)] = False
        pairs, information = np.argwhere(absent), information[absent]
        self.price = self._least_price(information)
        guesses = pull[absent] / information
        gains = self._gain(guesses, 1 / information)
        added, chosen = [0] * self._size, []
        promising = np.flatnonzero(gains > self.price / 3)
        promising = promising[np.argsort(-gains[promising], kind="stable")]
        for index, (u, v) in zip(promising.tolist(), pairs[promising].tolist(), strict=True):
            if max(added[u], added[v]) < _ADDED_PER_NODE:
                added[u], added[v] = added[u] + 1, added[v] + 1
                chosen.append(index)
        if chosen:
            couplings = np.concatenate([self._theta[self._free[self._free >= self._size]], np.zeros(len(chosen))])
            self._rebuild(np.concatenate([present, pairs[chosen]]), self._theta[: self._size], couplings)
        return bool(chosen)

    def _prune(self) -> None:
        cleared, stale = np.arange(self._model.count) < self._size, False
        while True:
            values, variances = self._theta[self._free], self._covariance.diagonal()
            gains = np.where(cleared[self._free], np.inf, self._gain(values, variances))
            weakest = int(gains.argmin()) if len(gains) else None
            if weakest is not None and gains[weakest] < self.price and abs(values[weakest]) < _QUADRATIC:
                self._downdate(weakest)
                stale = True
            elif stale:
                self._refit()
                stale = False
            elif weakest is None or gains[weakest] > self.price + _CLEAR:
                return
            else:
                self._weigh_exactly(weakest, gains, cleared)

    def _weigh_exactly(self, weakest: int, gains: np.ndarray, cleared: np.ndarray) -> None:
        """Keep or drop an edge by its likelihood ratio; a weak rival at the same node may go in its place."""
        rivals = np.flatnonzero(self._touching(weakest) & (gains < self.price))
        trials = [self._without(place) for place in {weakest, *rivals[np.argsort(gains[rivals])[:2]]}]
        gain, place, theta = min(trials, key=lambda trial: trial[:2])
        if gain >= self.price:
            cleared[self._free[[trial[1] for trial in trials]]] = True
            return
        self._theta, self._free = theta, np.delete(self._free, place)
        self._refit()

    def _without(self, place: int) -> tuple[float, int, np.ndarray]:
        """What the edge gains, by refitting the parameters of its two ends without it."""
        near, parameter = self._free[self._touching(place)], self._free[place]
        value, variance = self._theta[parameter], self._covariance[place, place]
        theta = self._theta.copy()
        theta[near] -= self._covariance[place, self._touching(place)] * value / variance
        theta[parameter] = 0.0
        theta = self._model.fit(theta, near[near != parameter], _ACCURACY)[0]
        ratio = self._model.expand(theta, near, False)[0] - self._model.expand(self._theta, near, False)[0]
        return ratio * (abs(value) >= self._alpha / 2), place, theta

    def _touching(self, place: int) -> np.ndarray:
        ends = self._ends[self._free]
        return ((ends == ends[place, 0]) | (ends == ends[place, 1])).any(axis=1)

    def _downdate(self, place: int) -> None:
        """Drop a parameter within the quadratic approximation."""
        column, kept = self._covariance[place], np.arange(len(self._free)) != place
        self._theta[self._free] -= column * self._theta[self._free[place]] / column[place]
        self._theta[self._free[place]] = 0.0
        self._covariance = np.delete(np.delete(self._covariance, place, axis=0), place, axis=1)
        self._covariance -= np.outer(column[kept], column[kept] / column[place])
        self._free = self._free[kept]

    def _gain(self, values: np.ndarray, variances: np.ndarray) -> np.ndarray:
        return values**2 / (2 * variances) * (np.abs(values) >= self._alpha / 2)

    def _least_price(self, information: np.ndarray) -> float:
        threshold = self._alpha / 2 * np.sqrt(information)

        def suffices(price: float) -> bool:
            """An absent pair is kept if it strays past both the price and alpha / 2, in standard errors."""
            return 2 * ndtr(-np.maximum((2 * price) ** 0.5, threshold)).sum() <= self._level

        return _PRICES[bisect.bisect_left(_PRICES, True, key=suffices)]

    def _edges(self) -> np.ndarray:
        return self._ends[self._free[self._free >= self._size]]

    def _rebuild(self, edges: np.ndarray, fields: np.ndarray, couplings: np.ndarray) -> None:
        self._model = Tied(self._rows, np.ascontiguousarray(edges))
        self._ends = np.concatenate([np.repeat(np.arange(self._size), 2).reshape(-1, 2), edges])
        self._theta = np.concatenate([fields, couplings])
        self._free = np.arange(0 if self._fields else self._size, self._model.count)
        self._refit()

    def _refit(self) -> None:
        self._theta, _, hessian = self._model.fit(self._theta, self._free, _ACCURACY)
        self._covariance = np.linalg.inv(hessian)
