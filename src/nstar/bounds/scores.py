"""Measured testing risks, one value a trial, as a study's `judge` returns them: the name comes with the numbers."""

import numpy as np
from numpy.typing import ArrayLike

from nstar.bounds.bound import RISK_SUM


def optimal_scores(null_log_ratios: ArrayLike) -> dict[str, np.ndarray]:
    """The best test's risk is E_P min(1, L), so draws of log L under the null alone measure it."""
    return {RISK_SUM: np.exp(np.minimum(np.asarray(null_log_ratios, dtype=float), 0.0))}


def rejection_scores(null_rejects: ArrayLike, alternative_rejects: ArrayLike) -> dict[str, np.ndarray]:
    """Of a test that ran once under each hypothesis in every trial."""
    return {RISK_SUM: np.asarray(null_rejects, dtype=float) + np.logical_not(alternative_rejects)}
