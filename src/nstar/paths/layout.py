"""Where paths may go. A field holds one value per node, packed row after row; a path holds its column in each row."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nstar.errors import InputError


@dataclass(frozen=True)
class Layout:
    """Row i has the columns 0 to `first + growth * i - 1`. A step moves between `left` down and `right` up.

    Paths begin in the column `start`, or anywhere on row 0.
    """

    rows: int
    first: int
    growth: int
    left: int
    right: int
    start: int | None = None

    @cached_property
    def widths(self) -> np.ndarray:
        return self.first + self.growth * np.arange(self.rows, dtype=np.int64)

    @cached_property
    def offsets(self) -> np.ndarray:
        """Where each row begins in a field, and where the last one ends."""
        return np.concatenate([[0], np.cumsum(self.widths)])

    @property
    def size(self) -> int:
        return int(self.offsets[-1])

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, int(self.widths[-1])

    @cached_property
    def inside(self) -> np.ndarray:
        return np.arange(self.shape[1]) < self.widths[:, None]

    @cached_property
    def entry(self) -> np.ndarray:
        """The log of the uniform law on the columns where a path may begin."""
        if self.start is None:
            return np.full(self.first, -math.log(self.first))
        return np.where(np.arange(self.first) == self.start, 0.0, -np.inf)

    def nodes(self, path: np.ndarray) -> np.ndarray:
        return self.offsets[:-1] + path

    def coordinates(self, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rows = np.searchsorted(self.offsets, nodes, side="right") - 1
        return rows, nodes - self.offsets[rows]

    def pack(self, array: np.ndarray) -> np.ndarray:
        return array[self.inside] if self.growth else array.ravel()

    def unpack(self, field: np.ndarray, outside: float = 0.0) -> np.ndarray:
        """A new rectangular array, with each row at its left edge."""
        array = np.full(self.shape, outside, field.dtype)
        array[self.inside] = field
        return array

    def check(self, field: np.ndarray) -> None:
        if field.shape != (self.size,):
            raise InputError(f"a field on this layout has shape ({self.size},), not {field.shape}")


def lattice(n: int, a: float = 0) -> Layout:
    """The nodes (i, j) with i < n, |j| <= a n + i and j = i mod 2. The start is known if a = 0.

    With h = floor(a n / 2), node (i, j) is in column k = (i + j) / 2 + h, and a step keeps k or adds 1.
    """
    if n < 1 or a < 0:
        raise InputError(f"a lattice needs n >= 1 and a >= 0, not n = {n} and a = {a}")
    return Layout(n, 2 * math.floor(a * n / 2 + 1e-9) + 1, growth=1, left=0, right=1)


def strip(rows: int, columns: int, max_step: int = 1, start: int | None = None) -> Layout:
    """A rectangle, in which a step moves at most `max_step` columns."""
    step = min(max_step, columns - 1)
    return Layout(rows, columns, growth=0, left=step, right=step, start=start)
