"""P-values from resamples."""

import numpy as np
from numpy.typing import ArrayLike


def p_value(observed: ArrayLike, resampled: ArrayLike) -> np.ndarray:
    """(1 + the resamples at least as large) / (B + 1), along the first axis. Ties within rounding count."""
    reached = reaches(observed, resampled)
    return (1 + reached.sum(axis=0)) / (len(reached) + 1)


def reaches(observed: ArrayLike, resampled: ArrayLike) -> np.ndarray:
    """Which resamples count against the observed value, for those that are too many to keep."""
    seen, null = np.asarray(observed, dtype=float), np.asarray(resampled, dtype=float)
    slack = 1e-12 * np.maximum(1, np.abs(np.nan_to_num(seen, posinf=0, neginf=0)))
    return ~(null < seen - slack)
