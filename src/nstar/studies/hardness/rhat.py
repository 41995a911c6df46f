"""Rank-normalised split R-hat of the runs so far."""

import numpy as np

from nstar.mcmc.diagnostics import diagnose


def estimate(data: np.ndarray) -> dict[str, float]:
    return {"rank R-hat": diagnose(data).rhat}
