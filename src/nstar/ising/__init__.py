"""Ising models on spins of -1 and +1: sampling, dynamics and learning."""

from nstar.ising.chain import run_chain
from nstar.ising.change.comparison import compare
from nstar.ising.counts import Counts
from nstar.ising.exact import sample
from nstar.ising.learning import learn
from nstar.ising.model import Model
from nstar.ising.restarts import Restarts
from nstar.ising.spikes import bin_spikes, single_flips
from nstar.ising.trajectory import Trajectory

__all__ = [
    "Counts",
    "Model",
    "Restarts",
    "Trajectory",
    "bin_spikes",
    "compare",
    "learn",
    "run_chain",
    "sample",
    "single_flips",
]
