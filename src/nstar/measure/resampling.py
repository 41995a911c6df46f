"""P-values and critical values from resamples."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nstar.errors import InputError


def p_value(observed: ArrayLike, resampled: ArrayLike) -> np.ndarray:
    """(1 + the resamples at least as large) / (B + 1), along the first axis. Ties within rounding count."""
    reached = reaches(observed, resampled)
    return (1 + reached.sum(axis=0)) / (len(reached) + 1)


def critical_value(nulls: np.ndarray, level: float) -> Any:
    """Rejecting above it has this level: the ceil((1 - level)(B + 1))-th smallest of B, along the last axis."""
    if nulls.shape[-1] < resamples_needed(level):
        raise InputError(f"a tail of {level:g} needs at least {resamples_needed(level)} trials, not {nulls.shape[-1]}")
    rank = min(math.ceil((1 - level) * (nulls.shape[-1] + 1) - 1e-9), nulls.shape[-1])
    return np.partition(nulls, rank - 1, axis=-1)[..., rank - 1]


def resamples_needed(level: float) -> int:
    """The fewest with which a p-value can reach this level."""
    return math.ceil(1 / level - 1 - 1e-9)


def reaches(observed: ArrayLike, resampled: ArrayLike) -> np.ndarray:
    """Which resamples count against the observed value, for those that are too many to keep."""
    seen, null = np.asarray(observed, dtype=float), np.asarray(resampled, dtype=float)
    slack = 1e-12 * np.maximum(1, np.abs(np.nan_to_num(seen, posinf=0, neginf=0)))
    return ~(null < seen - slack)
