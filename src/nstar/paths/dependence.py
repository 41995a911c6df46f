"""Which null suits an array: look for the patterns in its noise that a resampling would destroy.

The patterns are measured on normal scores, away from the best path, which would otherwise pass for correlated
noise. Each is compared with resamples that went through the same steps.
"""

from dataclasses import dataclass

import numpy as np

from nstar.paths.decoding import best_path
from nstar.paths.layout import Layout
from nstar.paths.resampling import Resampler

_RESAMPLES = 50
# In standard deviations. A needless change of null costs some power, and a needless refusal the whole answer.
_COLUMN_LIMIT, _CROSS_LIMIT = 2.5, 3.5
# The fewest correlation times, r / (1 - r), in a column that may be shifted. At 5, false alarms double.
_MEMORIES = 40
_WITHIN_COLUMNS = ("serial correlation down the columns", "offsets between columns", "columns of unequal spread")
_ACROSS_COLUMNS = ("negative correlation along the rows", "correlation along diagonals")


@dataclass(frozen=True)
class Findings:
    """Patterns `within` columns survive a shift of the columns; those `across` them survive neither null."""

    within: list[str]
    across: list[str]


def examine(layout: Layout, scores: np.ndarray, resample: Resampler, rng: np.random.Generator) -> Findings:
    """The patterns that are stronger in `scores`, which is NaN where missing, than in its resamples."""
    present = ~np.isnan(scores)
    seen = _patterns(layout, np.nan_to_num(scores).astype(np.float32), present)
    usual = np.array([_patterns(layout, resample(rng), present) for _ in range(_RESAMPLES)])
    excess = (seen - usual.mean(axis=0)) / np.maximum(usual.std(axis=0, ddof=1), 1e-6)
    across = excess[3], excess[4:].max()
    return Findings(
        [name for name, z in zip(_WITHIN_COLUMNS, excess[:3], strict=True) if z > _COLUMN_LIMIT],
        [name for name, z in zip(_ACROSS_COLUMNS, across, strict=True) if z > _CROSS_LIMIT],
    )


def long_memory(layout: Layout, scores: np.ndarray) -> list[str]:
    """A shift joins a column's two ends. That seam is harmless only if the column is many correlation times long."""
    present, rows, scores = ~np.isnan(scores), len(scores), np.nan_to_num(scores)
    used = _off_path(layout, scores, present)
    noise = _centred(_centred(scores, used).T, used.T).T
    pairs = np.count_nonzero(used[1:] & used[:-1])
    if not pairs or not noise.any():
        return []
    seen = np.vdot(noise[1:], noise[:-1]) / pairs / (np.vdot(noise, noise) / used.sum())
    # Removing each column's mean lowers a lag-1 correlation r by about (1 + r) / rows.
    correlation = seen + (1 + seen) / rows
    slow = correlation > 3 / np.sqrt(pairs) and _MEMORIES * correlation > rows * (1 - correlation)
    return [f"serial correlation that is too strong for {rows} rows"] if slow else []


def _off_path(layout: Layout, scores: np.ndarray, present: np.ndarray) -> np.ndarray:
    width, used = scores.shape[1], present.copy()
    # A real track is often a few cells wide.
    reach = min(2, width // 16)
    band = best_path(layout, layout.pack(scores))[:, None] + np.arange(-reach, reach + 1)
    np.put_along_axis(used, band.clip(0, width - 1), False, axis=1)
    return used


def _patterns(layout: Layout, scores: np.ndarray, present: np.ndarray) -> np.ndarray:
    width, used = scores.shape[1], _off_path(layout, scores, present)
    noise = _centred(scores, used)
    squares = _centred(noise * noise, used)
    counts = np.maximum(used.sum(axis=0), 1)

    def lagged(down: int, across: int) -> float:
        first, second = (noise, noise) if across >= 0 else (noise[:, ::-1], noise[:, ::-1])
        return float(
            np.einsum("ij,ij->", first[: len(noise) - down, : width - abs(across)], second[down:, abs(across) :])
        )

    def between_columns(values: np.ndarray) -> float:
        return float((values.sum(axis=0) ** 2 / counts).sum())

    slants = [step for step in range(-min(layout.left, 2), min(layout.right, 2) + 1) if step]
    found = [lagged(1, 0), between_columns(noise), between_columns(squares), -lagged(0, 1)]
    totals = np.full(4 + len(slants), lagged(0, 0))
    totals[2] = np.vdot(squares, squares)
    return np.array(found + [lagged(1, step) for step in slants]) / np.maximum(totals, 1e-6)


def _centred(values: np.ndarray, used: np.ndarray) -> np.ndarray:
    """Without each row's mean, and 0 in the cells that are not used."""
    values = values * used
    values -= (values.sum(axis=1) / np.maximum(used.sum(axis=1), 1)).astype(values.dtype)[:, None]
    values *= used
    return values
