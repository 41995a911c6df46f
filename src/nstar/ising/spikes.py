"""From spike times to update samples, and the correlations that a fit predicts for them."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nstar.errors import InputError
from nstar.ising.counts import Counts
from nstar.ising.model import Model, as_spins

MAX_RASTER_CELLS = 2 * 10**9


@dataclass(frozen=True)
class Transitions:
    """Pairs of states, each with the node that is taken to have been updated."""

    nodes: np.ndarray
    before: np.ndarray
    after: np.ndarray

    def single_site(self) -> "Transitions":
        """The same samples with every change outside the updated node undone."""
        rows, after = np.arange(len(self.nodes)), self.before.copy()
        after[rows, self.nodes] = self.after[rows, self.nodes]
        return Transitions(self.nodes, self.before, after)

    def counts(self) -> Counts:
        after = self.single_site().after
        if (after != self.before).any(axis=1).all():
            warnings.warn(
                "every sample is a flip, but Glauber dynamics also has updates that change nothing: "
                "couplings fitted to flips alone describe the flips, not an Ising model of the states",
                stacklevel=2,
            )
        return Counts.from_spins(after, nodes=self.nodes)

    def correlations(self, model: Model | None = None) -> np.ndarray:
        """Pearson correlation of spin i before with spin j after: measured, or as `model` predicts.

        The prediction keeps each sample's node and earlier state, and uses tanh A_u as the mean of
        the new spin. A spin that never changes has no correlation: NaN.
        """
        before = self.before.astype(float)
        after = self.after.astype(float) if model is None else before.copy()
        if model is not None:
            fields = model.fields[self.nodes] + (model.couplings[self.nodes] * before).sum(axis=1)
            after[np.arange(len(after)), self.nodes] = np.tanh(fields)
        mean_before, mean_after = before.mean(axis=0), after.mean(axis=0)
        covariance = before.T @ after / len(after) - np.outer(mean_before, mean_after)
        scale = np.sqrt(np.outer(1 - mean_before**2, 1 - mean_after**2))
        return np.divide(covariance, scale, out=np.full_like(scale, np.nan), where=scale > 0)


def bin_spikes(times: ArrayLike, cells: ArrayLike, width: float, bins: int | None = None) -> np.ndarray:
    """A raster with a row per bin from time 0 and a column per cell from 0: +1 where it fired."""
    moments, numbers = np.asarray(times, dtype=float), np.asarray(cells, dtype=float)
    if moments.ndim != 1 or moments.shape != numbers.shape or not len(moments):
        raise InputError("give one time and one cell for each spike, and at least one spike")
    if not (np.isfinite(moments) & (moments >= 0)).all() or not 0 < width < np.inf:
        raise InputError("spike times must be finite and at least 0, and the bin width positive")
    if not (np.isfinite(numbers) & (numbers >= 0) & (numbers == np.floor(numbers))).all():
        raise InputError("cells must be numbered with whole numbers from 0")
    # A spike on a bin's edge, such as 0.06 s with 0.02 s bins, must not slip back through rounding.
    rows = np.floor(moments / width * (1 + 4 * np.finfo(float).eps))
    shape = int(rows.max()) + 1 if bins is None else bins, int(numbers.max()) + 1
    if shape[0] * shape[1] > MAX_RASTER_CELLS:
        raise InputError(f"{shape[0]} bins of {shape[1]} cells exceed {MAX_RASTER_CELLS:.0e} entries: widen the bins")
    raster, inside = np.full(shape, -1, np.int8), rows < shape[0]
    raster[rows[inside].astype(np.int64), numbers[inside].astype(np.int64)] = 1
    return raster


def single_flips(raster: ArrayLike) -> Transitions:
    """The consecutive pairs of bins that differ in exactly one cell."""
    spins = as_spins(raster)
    changed = spins[1:] != spins[:-1]
    rows = np.flatnonzero(changed.sum(axis=1) == 1)
    return Transitions(changed[rows].argmax(axis=1), spins[rows], spins[rows + 1])
