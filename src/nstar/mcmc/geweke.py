"""Geweke's comparison of the start of one chain with its end, with the conventions of R's coda."""

import math

import numpy as np

_FIRST, _LAST = 0.1, 0.5


def geweke_z(chain: np.ndarray) -> float:
    """The mean of the first tenth less that of the last half, in standard errors; NaN if neither part varies."""
    last = len(chain) - 1
    early, late = chain[: math.ceil(1 + _FIRST * last)], chain[math.floor(len(chain) - _LAST * last) - 1 :]
    variance = spectrum_at_zero(early) / len(early) + spectrum_at_zero(late) / len(late)
    return float(early.mean() - late.mean()) / math.sqrt(variance) if 0 < variance < math.inf else math.nan


def spectrum_at_zero(series: np.ndarray) -> float:
    """n times the variance of the mean, from the Yule-Walker autoregression whose order minimises AIC."""
    n = len(series)
    if series.min() == series.max():
        return 0.0
    centred = series - series.mean()
    orders = min(n - 1, math.floor(10 * math.log10(n)))
    covariances = np.array([centred[lag:] @ centred[: n - lag] for lag in range(orders + 1)]) / n
    # Levinson and Durbin's recursion, which gives every order on the way to the last.
    coefficients, innovation, fits = np.empty(0), covariances[0], []
    for order in range(orders + 1):
        if order:
            reflection = (covariances[order] - coefficients @ covariances[order - 1 : 0 : -1]) / innovation
            coefficients = np.append(coefficients - reflection * coefficients[::-1], reflection)
            innovation *= 1 - reflection**2
        if innovation <= 0:
            break
        fits.append((n * math.log(innovation) + 2 * order, order, innovation, coefficients.sum()))
    if not fits:
        return 0.0
    _, order, innovation, total = min(fits)
    return float(innovation * n / (n - order - 1) / (1 - total) ** 2) if order < n - 1 else math.inf
