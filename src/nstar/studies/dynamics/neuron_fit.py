"""The fits to a recording: D-RISE on its updates, RISE on its states, or fields alone as a control."""

import numpy as np

from nstar.ising.counts import Counts
from nstar.ising.learning import learn
from nstar.ising.model import Model
from nstar.ising.solver import scaled_penalty
from nstar.ising.spikes import Transitions

OPTIONS = {
    "properties": {
        "learn_from": {"enum": ["updates", "states", "means"]},
        "c": {"type": "number", "minimum": 0, "default": 0.4},
    }
}


def estimate(data: Transitions, learn_from: str, c: float) -> Model:
    """The penalty scales with the total number of samples."""
    size = data.before.shape[1]
    if learn_from == "means":
        new_values = data.after[np.arange(len(data.nodes)), data.nodes]
        means = np.bincount(data.nodes, new_values, size) / np.bincount(data.nodes, minlength=size)
        return Model(np.zeros((size, size)), np.arctanh(means))
    counts = data.counts() if learn_from == "updates" else Counts.from_spins(np.vstack([data.before, data.after]))
    return learn(counts, "rise", scaled_penalty(c, size, counts.total)).model
