"""Fano's inequality, for M equally likely hypotheses. M is given as its log, and every risk is a `risk_average`.

An error e needs the mutual information I between the hypothesis and the data to be at least, with h the entropy:

    sharp     log M - h(e) - e log(M - 1)
    entropy   (1 - e) log M - h(e)
    weak      (1 - e) log M - log 2
"""

import math
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import entr

from nstar.bounds.bound import RISK_AVERAGE, Bound

Form = Literal["sharp", "entropy", "weak"]


def fano(log_hypotheses: float, information: float, form: Form = "sharp") -> Bound:
    """The least error that this information, or any upper bound on it, allows."""
    if not information >= 0:
        raise ValueError(f"information is at least 0, not {information}")

    def shortfall(error: float) -> float:
        return _needed(log_hypotheses, error, form) - information

    if shortfall(0.0) <= 0:
        error = 0.0
    elif shortfall(guess := -math.expm1(-log_hypotheses)) >= 0 or (information == 0 and form == "sharp"):
        error = guess
    else:
        error = brentq(shortfall, 0, guess, xtol=1e-300, rtol=1e-14, maxiter=500)
    return Bound(f"Fano, {form}", RISK_AVERAGE, error)


def information_needed(log_hypotheses: float, *, risk_average: float, form: Form = "sharp") -> float:
    """The least information that allows this error. Divide by the information of one sample to bound n."""
    if not 0 <= risk_average <= 1:
        raise ValueError(f"risk_average must lie in [0, 1], not {risk_average}")
    needed = _needed(log_hypotheses, risk_average, form)
    return max(needed, 0.0) if risk_average < -math.expm1(-log_hypotheses) else 0.0


def information_centre(divergences: ArrayLike) -> float:
    """An upper bound on I from KL(P_j || R) for each hypothesis j and any one law R."""
    return float(np.asarray(divergences, dtype=float).mean())


def information_pairwise(divergences: ArrayLike) -> float:
    """An upper bound on I from the M x M matrix KL(P_i || P_j), its diagonal of zeros included."""
    matrix = np.asarray(divergences, dtype=float)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"pairwise divergences form a square matrix, not one of shape {matrix.shape}")
    return float(matrix.mean())


def _needed(log_hypotheses: float, error: float, form: Form) -> float:
    if not log_hypotheses >= math.log(2) - 1e-12:
        raise ValueError(f"Fano needs two hypotheses or more, not log M = {log_hypotheses}")
    entropy = float(entr(error) + entr(1 - error))
    slack = {
        "sharp": entropy + error * math.log1p(-math.exp(-log_hypotheses)),
        "entropy": entropy,
        "weak": math.log(2),
    }
    return (1 - error) * log_hypotheses - slack[form]
