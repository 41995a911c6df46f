"""Two data sets pooled, and other ways to split them into groups of the same sizes."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from nstar.errors import InputError
from nstar.ising.counts import Counts, pack, unpack
from nstar.ising.model import as_spins

# A weak ridge, which keeps the shift finite where a variable takes one value in a whole group.
_SHIFT_RIDGE = 0.05


@dataclass(frozen=True)
class Pool:
    """The distinct states of both groups, with `total[i]` rows of state i, `first[i]` of them in the first.

    A split is an array like `first`. For paired data `pairs` has three rows: a state in the first group,
    the same person's state in the second, and the number of such people.
    """

    size: int
    states: np.ndarray
    first: np.ndarray
    total: np.ndarray
    pairs: np.ndarray | None = None

    @classmethod
    def of(cls, first: ArrayLike | Counts, second: ArrayLike | Counts, paired: bool = False) -> "Pool":
        if paired and (isinstance(first, Counts) or isinstance(second, Counts)):
            raise InputError("paired data need one row per person, not counts of states")
        one, two = _as_counts(first), _as_counts(second)
        if one.size != two.size:
            raise InputError(f"the groups have {one.size} and {two.size} variables; they need the same ones")
        if one.size < 2:
            raise InputError("comparing networks takes at least two variables")
        if paired and one.total != two.total:
            raise InputError(f"paired groups need the same number of rows, not {one.total} and {two.total}")
        both, cut = Counts.join([one, two]), len(one.counts)
        keys = np.ascontiguousarray(both.states).view(f"V{both.states.shape[1]}").ravel()
        _, rows, index = np.unique(keys, return_index=True, return_inverse=True)
        in_first = np.bincount(index[:cut], one.counts, len(rows)).astype(np.int64)
        total = np.bincount(index, both.counts).astype(np.int64)
        pairs = np.vstack(np.unique(index.reshape(2, -1), axis=1, return_counts=True)) if paired else None
        return cls(one.size, both.states[rows], in_first, total, pairs)

    @cached_property
    def sizes(self) -> tuple[int, int]:
        return int(self.first.sum()), int((self.total - self.first).sum())

    @cached_property
    def spins(self) -> np.ndarray:
        return unpack(self.states, self.size).astype(float)

    def on(self, nodes: np.ndarray) -> "Pool":
        """With these variables alone. States may then repeat, which does no harm."""
        return replace(self, size=len(nodes), states=np.ascontiguousarray(pack(self.spins[:, nodes])))

    def groups(self, split: np.ndarray) -> tuple[Counts, Counts]:
        one, two = (Counts(self.size, self.states[part > 0], part[part > 0]) for part in (split, self.total - split))
        return one, two

    def draw(self, count: int, rng: np.random.Generator, shift: np.ndarray | None = None) -> np.ndarray:
        """Random splits, as [split, state]: uniform, or as they fall if the first group's fields are `shift` higher.

        Given the pooled rows, a split then has probability proportional to exp(shift . sum of its first group),
        whatever couplings the groups share (compare Berrett, Wang, Barber and Samworth, 2020).
        """
        states = len(self.total)
        if shift is None and self.pairs is None:
            return rng.multivariate_hypergeometric(self.total, self.sizes[0], count)
        scores = np.zeros(states) if shift is None else self.spins @ shift
        if self.pairs is not None:
            before, after, people = self.pairs
            kept = rng.binomial(people, expit(scores[before] - scores[after]), (count, len(people)))
            splits = [np.bincount(before, stay, states) + np.bincount(after, people - stay, states) for stay in kept]
            return np.array(splits, np.int64)
        # Pareto sampling (Rosén, 1997): the highest noisy scores follow that law very closely, at a fixed size.
        rows, cut = np.repeat(np.arange(states), self.total), self.sizes[1]
        noisy = (scores[rows] + rng.logistic(size=len(rows)) for _ in range(count))
        return np.array([np.bincount(rows[np.argpartition(keys, cut)[cut:]], minlength=states) for keys in noisy])

    def field_shift(self) -> np.ndarray:
        """h1 - h2 if the couplings are equal: the logistic regression of a row's group on its spins."""
        if self.pairs is not None:
            before, after, ones = self.pairs
            design, zeros, ridge = self.spins[before] - self.spins[after], 0 * ones, np.full(self.size, _SHIFT_RIDGE)
        else:
            design = np.column_stack(
                [self.spins - self.total @ self.spins / self.total.sum(), np.ones(len(self.total))]
            )
            ones, zeros, ridge = self.first, self.total - self.first, np.append(np.full(self.size, _SHIFT_RIDGE), 0)

        def objective(slopes: np.ndarray) -> tuple[float, np.ndarray]:
            scores = design @ slopes
            loss = ridge @ slopes**2 - ones @ log_expit(scores) - zeros @ log_expit(-scores)
            return loss, 2 * ridge * slopes + ((ones + zeros) * expit(scores) - ones) @ design

        return minimize(objective, np.zeros(len(ridge)), jac=True, method="L-BFGS-B", tol=1e-12).x[: self.size]


def _as_counts(group: ArrayLike | Counts) -> Counts:
    """Rows keep their order, which pairs them."""
    if not isinstance(group, Counts):
        spins = as_spins(group)
        if spins.ndim != 2:
            raise InputError(f"each group must be a matrix with a row per observation, not of shape {spins.shape}")
        group = Counts(spins.shape[1], pack(spins), np.ones(len(spins), np.int64))
    if group.nodes is not None:
        raise InputError("groups are compared on independent draws, not on the updates of a trajectory")
    if not group.total:
        raise InputError("a group has no rows")
    return group
