"""D-RISE and D-RPLE on updates (Dutt et al., 2021); RISE, logRISE and RPLE on draws (Lokhov et al., 2018)."""

import numpy as np

from nstar.ising.counts import Counts
from nstar.ising.losses import LOSSES
from nstar.ising.solver import fit_nodes, samples_per_node, scaled_penalty

OPTIONS = {
    "properties": {
        "loss": {"enum": ["rise", "logrise", "rple"]},
        "c": {"type": "number", "minimum": 0},
    }
}

# The last Newton step; it leaves an error near 1e-4, against a threshold of 0.2 and noise of about 0.05.
TOLERANCE = 0.01


def estimate(data: Counts, loss: str, c: float, start: np.ndarray | None = None) -> np.ndarray:
    """Each node's penalty is c * sqrt(ln(p^2 / 0.05) / m_u)."""
    penalty = scaled_penalty(c, data.size, samples_per_node(data))
    return fit_nodes(data, LOSSES[loss], penalty, start, TOLERANCE).astype(np.float32)
