"""Divergences of an alternative Q from a null P, in nats."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigh
from scipy.special import kl_div, logsumexp, xlog1py

# Below this, log(1 + x) equals x to the last bit.
_LOG_NEGLIGIBLE = -40.0


@dataclass(frozen=True)
class Divergences:
    """KL(Q || P), KL(P || Q), log(1 + chi2(Q || P)) and log sum sqrt(P Q): all add over independent samples."""

    kl: float
    kl_reverse: float
    log1p_chi2: float
    log_affinity: float

    def power(self, n: float) -> "Divergences":
        """Of n independent samples."""
        if not n >= 0:
            raise ValueError(f"the number of samples must be at least 0, not {n}")
        if n == 0:
            return Divergences(0.0, 0.0, 0.0, 0.0)
        return Divergences(n * self.kl, n * self.kl_reverse, n * self.log1p_chi2, n * self.log_affinity)


def discrete(null: ArrayLike, alternative: ArrayLike) -> Divergences:
    p, q = _laws(null, alternative)
    seen = p > 0
    chi2 = math.inf if q[~seen].any() else float(((q - p)[seen] ** 2 / p[seen]).sum())
    hellinger = float(((np.sqrt(p) - np.sqrt(q)) ** 2).sum()) / 2
    with np.errstate(divide="ignore"):
        log_affinity = math.log1p(-hellinger) if hellinger < 0.5 else float(np.log(np.sqrt(p * q).sum()))
    return Divergences(_kl(q, p), _kl(p, q), math.log1p(chi2), log_affinity)


def total_variation(null: ArrayLike, alternative: ArrayLike) -> float:
    p, q = _laws(null, alternative)
    return min(float(np.abs(p - q).sum()) / 2, 1.0)


def gaussian(mean0: ArrayLike, cov0: ArrayLike, mean1: ArrayLike, cov1: ArrayLike) -> Divergences:
    """Of Q = N(mean1, cov1) from P = N(mean0, cov0). Numbers will do in one dimension."""
    # In this basis P is standard and Q's coordinates are independent, with variances v and squared means m.
    v, basis = eigh(np.atleast_2d(cov1), np.atleast_2d(cov0))
    if v[0] <= 0:
        raise ValueError("covariances must be positive definite")
    m = (np.atleast_1d(np.subtract(mean1, mean0)) @ basis) ** 2
    log1p_chi2 = (m / (2 - v) - np.log1p(-((v - 1) ** 2)) / 2).sum() if v[-1] < 2 else math.inf
    return Divergences(
        kl=float((m + (v - 1 - np.log(v))).sum() / 2),
        kl_reverse=float((m / v + (1 / v - 1 + np.log(v))).sum() / 2),
        log1p_chi2=float(log1p_chi2),
        log_affinity=float(-(m / (1 + v) + np.log1p((v - 1) ** 2 / (4 * v))).sum() / 4),
    )


def log_chi2(log_null: np.ndarray, log_ratio: np.ndarray) -> float:
    """log chi2(Q || P) from log P and log(Q/P), for divergences far below the smallest float."""
    return float(logsumexp(log_null + 2 * _log_gap(log_ratio)))


def log_total_variation(log_null: np.ndarray, log_ratio: np.ndarray) -> float:
    """log TV(P, Q) from log P and log(Q/P). Sums where Q > P, so a ratio that rounds to 1 from below is harmless."""
    gains = np.where(log_ratio > 0, log_null + _log_gap(log_ratio), -np.inf)
    return min(float(logsumexp(gains)), 0.0)


def log_log1p(log_x: float) -> float:
    """log(log(1 + x)) from log x."""
    return log_x if log_x < _LOG_NEGLIGIBLE else math.log(np.logaddexp(0, log_x))


def _log_gap(log_ratio: np.ndarray) -> np.ndarray:
    """log |Q/P - 1|."""
    with np.errstate(divide="ignore"):
        return np.maximum(log_ratio, 0) + np.log(-np.expm1(-np.abs(log_ratio)))


def _kl(q: np.ndarray, p: np.ndarray) -> float:
    # For close laws, log(q/p) would round away a divergence of order (q - p)^2.
    terms, near = kl_div(q, p), np.abs(q - p) < p / 2
    terms[near] = xlog1py(q[near], (q - p)[near] / p[near]) - (q - p)[near]
    return max(float(terms.sum()), 0.0)


def _laws(null: ArrayLike, alternative: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    p, q = np.asarray(null, dtype=float), np.asarray(alternative, dtype=float)
    if p.shape != q.shape:
        raise ValueError(f"the two laws must have one shape, not {p.shape} and {q.shape}")
    for law in (p, q):
        if not ((law >= 0).all() and abs(law.sum() - 1) < 1e-9):
            raise ValueError("a law's masses must be at least 0 and add up to 1")
    return p.ravel(), q.ravel()
