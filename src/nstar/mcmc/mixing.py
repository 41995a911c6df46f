"""Exact distances to stationarity, and mixing times, of chains small enough to write as a matrix."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from nstar.errors import InputError

MAX_STATES = 2048
# About 1.7e10 steps; past that, rounding in the matrix itself can show in the answer.
_MAX_DOUBLINGS = 34
MAX_STEPS = 2**_MAX_DOUBLINGS


@dataclass(frozen=True)
class Chain:
    """A `start` is a state, a law on the states, or None for the worst state."""

    transitions: np.ndarray
    stationary: np.ndarray
    _squares: list[np.ndarray] = field(default_factory=list, init=False, repr=False)

    @classmethod
    def walk(cls, weights: np.ndarray) -> "Chain":
        """The walk on a graph with symmetric weights, in which a loop counts once."""
        degrees = weights.sum(axis=1)
        return cls(weights / degrees[:, None], degrees / degrees.sum())

    def lazy(self) -> "Chain":
        return Chain((np.eye(len(self.transitions)) + self.transitions) / 2, self.stationary)

    def after(self, steps: int, start: ArrayLike | None = None) -> np.ndarray:
        """The law after these steps, in one row for each start."""
        if not 0 <= steps <= MAX_STEPS:
            raise InputError(f"the steps must lie between 0 and {MAX_STEPS:.2g}, not {steps}")
        laws = self._laws(start)
        for doublings in range(int(steps).bit_length()):
            if steps >> doublings & 1:
                laws = laws @ self._square(doublings)
        return laws

    def distances(self, times: Iterable[int], start: ArrayLike | None = None) -> list[float]:
        """The total variation distance from the stationary law at each time."""
        return [self._distance(self.after(steps, start)) for steps in times]

    def mixing_time(self, distance: float, start: ArrayLike | None = None) -> int | None:
        """The least time within this distance of stationarity; None if it is beyond MAX_STEPS."""
        laws = self._laws(start)
        if self._distance(laws) <= distance:
            return 0
        mixed = (k for k in range(_MAX_DOUBLINGS + 1) if self._distance(laws @ self._square(k)) <= distance)
        if (enough := next(mixed, None)) is None:
            return None
        # The distance never rises, so the last time that is too far can be built bit by bit.
        too_few = 0
        for doublings in reversed(range(enough)):
            later = laws @ self._square(doublings)
            if self._distance(later) > distance:
                laws, too_few = later, too_few + 2**doublings
        return too_few + 1

    def _square(self, doublings: int) -> np.ndarray:
        while len(self._squares) <= doublings:
            power = self._squares[-1] @ self._squares[-1] if self._squares else self.transitions
            self._squares.append(power / power.sum(axis=1, keepdims=True))
        return self._squares[doublings]

    def _laws(self, start: ArrayLike | None) -> np.ndarray:
        if start is None:
            return np.eye(len(self.transitions))
        return np.atleast_2d(np.asarray(start) if np.ndim(start) else np.eye(len(self.transitions))[np.asarray(start)])

    def _distance(self, laws: np.ndarray) -> float:
        return float(np.abs(laws - self.stationary).sum(axis=1).max() / 2)
