"""Learn both graphs, and compare them."""

import numpy as np

from nstar.ising.change.naive import learn_and_compare
from nstar.ising.counts import Counts

OPTIONS = {
    "properties": {
        "alpha": {"type": "number", "exclusiveMinimum": 0},
        "learner": {"type": "string", "default": "rple"},
    }
}


def estimate(data: list[tuple[Counts, Counts]], alpha: float, learner: str) -> list[np.ndarray]:
    return [learn_and_compare(*pair, alpha, method=learner).edges for pair in data]
