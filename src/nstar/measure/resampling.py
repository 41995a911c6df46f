"""P-values from resamples."""

import numpy as np
from numpy.typing import ArrayLike


def p_value(observed: ArrayLike, resampled: ArrayLike) -> np.ndarray:
    """(1 + the resamples at least as large) / (B + 1), along the first axis. Ties within rounding count."""
    seen, null = np.asarray(observed, dtype=float), np.asarray(resampled, dtype=float)
    slack = 1e-12 * np.maximum(1, np.abs(np.nan_to_num(seen, posinf=0, neginf=0)))
    return (1 + (~(null < seen - slack)).sum(axis=0)) / (len(null) + 1)
