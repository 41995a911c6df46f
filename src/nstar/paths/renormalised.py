"""The renormalised polynomials: P2, of degree 4, and P3, of degree 8.

In the rotated coordinates u = k and v = i - k + W - 1, a step adds 1 to u or to v. A coarsening cuts the sites
into squares and gives each square the value of its own quadratic form, scaled to null variance 1. P2 is the scaled
form of the sites after one coarsening, P3 after two. The talk only sketches this; the finite version is ours.
"""

import math
from typing import Any

import numpy as np

from nstar.errors import InputError
from nstar.paths.layout import Layout
from nstar.paths.pair_form import PairForm, doubled

# Squares are transformed in batches of about this many sites.
_BATCH = 1 << 15
# Nine signals fix a polynomial of degree 8; Chebyshev's points keep its coefficients accurate.
_SIGNALS = 2 * np.cos(np.pi * np.arange(9) / 8)
_TO_COEFFICIENTS = np.linalg.inv(np.vander(_SIGNALS, increasing=True)).T


class Coarsening:
    """Squares of this side, or one square over all sites. A square with no ordered pair of sites is dropped."""

    def __init__(self, u: np.ndarray, v: np.ndarray, side: int | None = None) -> None:
        side = side or int(max(u.max(), v.max())) + 1
        across = int(v.max()) // side + 1
        self._square = u // side * across + v // side
        used = np.flatnonzero(np.bincount(self._square))
        slots = np.zeros(used[-1] + 1, np.int32)
        slots[used] = np.arange(len(used))
        sites = np.full((len(used), side, side), -1, np.int32)
        sites[slots[self._square], u % side, v % side] = np.arange(len(u), dtype=np.int32)

        distance = np.add.outer(np.arange(side), np.arange(side)).astype(float)
        distance[0, 0] = np.inf
        padded, self._batch = (doubled(side), doubled(side)), max(_BATCH // side**2, 1)
        self._form, squared = PairForm(1 / distance, padded), PairForm(1 / distance**2, padded)
        variance = np.concatenate([squared((part >= 0).astype(float)) for part in self._batches(sites)])
        # Two sites of one square give at least 1 / (2 side)^2, far above the FFT's rounding.
        kept = variance > 0.1 / side**2
        if not kept.any():
            raise InputError("the lattice is too small for this polynomial: use more rows")
        slots[used] = np.where(kept, np.cumsum(kept) - 1, -1)
        self._square, self._sites, self._scale = slots[self._square], sites[kept], variance[kept] ** -0.5
        self.u, self.v = np.divmod(used[kept], across)

    def __call__(self, values: np.ndarray) -> np.ndarray:
        """The squares' values, from the sites' in the last axis."""
        forms = [self._form(_gather(values, part)) for part in self._batches(self._sites)]
        return np.concatenate(forms, axis=-1) * self._scale

    def response(self, values: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        """A signal mu on these sites adds mu times row 0 and mu^2 times row 1 to the squares' values."""
        squares = np.unique(self._square[nodes])
        squares = squares[squares >= 0]
        sites, added = self._sites[squares], np.zeros((2, len(self._sites)))
        noise, path = _gather(values, sites), np.isin(sites, nodes, kind="table").astype(values.dtype)
        up, down, alone = self._form(np.stack([noise + path, noise - path, path]))
        added[:, squares] = (up - down) / 2, alone
        return added * self._scale

    def _batches(self, sites: np.ndarray) -> list[np.ndarray]:
        return [sites[start : start + self._batch] for start in range(0, len(sites), self._batch)]


class Renormalised:
    """P2 and P3 on one lattice. The sides default to b1 = round(sqrt(n)) and b2 = round(sqrt(n / b1))."""

    def __init__(self, lattice: Layout, sides: tuple[int, int] | None = None, dtype: Any = np.float32) -> None:
        self._lattice, self._dtype = lattice, dtype
        first = round(math.sqrt(lattice.rows))
        first, second = sides or (first, round(math.sqrt(lattice.rows / first)))
        u = np.concatenate([np.arange(width, dtype=np.int32) for width in lattice.widths])
        self.fine = Coarsening(u, np.repeat(lattice.widths.astype(np.int32) - 1, lattice.widths) - u, first)
        self.coarse = Coarsening(self.fine.u, self.fine.v, second)
        self._tops = Coarsening(self.fine.u, self.fine.v), Coarsening(self.coarse.u, self.coarse.v)

    def __call__(self, field: np.ndarray) -> np.ndarray:
        """P2 and P3."""
        self._lattice.check(field)
        return self._from_squares(self.fine(field.astype(self._dtype, copy=False)))

    def coefficients(self, field: np.ndarray, paths: list[np.ndarray]) -> np.ndarray:
        """Both as polynomials in the signal on each path's nodes, as [statistic, path, power]."""
        field = field.astype(self._dtype, copy=False)
        added = np.array([self.fine.response(field, nodes) for nodes in paths])
        squares = self.fine(field) + np.vander(_SIGNALS, 3, increasing=True)[:, 1:] @ added
        found = self._from_squares(squares) @ _TO_COEFFICIENTS
        found[0, :, 5:] = 0
        return found

    def _from_squares(self, squares: np.ndarray) -> np.ndarray:
        return np.array([self._tops[0](squares)[..., 0], self._tops[1](self.coarse(squares))[..., 0]])


def _gather(values: np.ndarray, sites: np.ndarray) -> np.ndarray:
    gathered = values.take(sites, axis=-1, mode="clip")
    gathered *= sites >= 0
    return gathered
