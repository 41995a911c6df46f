"""Our own estimator: a stepwise search on one tied conditional likelihood. It has no constant to tune."""

import numpy as np

from nstar.ising.counts import Counts
from nstar.ising.joint import fit_jointly

OPTIONS = {"properties": {"least_coupling": {"type": "number", "minimum": 0, "default": 0}}}


def estimate(data: Counts, least_coupling: float) -> np.ndarray:
    return fit_jointly(data, least_coupling).astype(np.float32)
