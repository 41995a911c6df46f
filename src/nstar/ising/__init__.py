"""Ising models on spins of -1 and +1: sampling, dynamics and learning."""

from nstar.ising.chain import run_chain
from nstar.ising.change.comparison import compare
from nstar.ising.counts import Counts
from nstar.ising.goals import Power, Recovery
from nstar.ising.learning import learn
from nstar.ising.model import Model
from nstar.ising.network import learn_network
from nstar.ising.planning import pilot_model, plan
from nstar.ising.recording import record_trajectory
from nstar.ising.restarts import Restarts
from nstar.ising.sampling import Sampler, sample
from nstar.ising.spikes import bin_spikes, single_flips
from nstar.ising.trajectory import Trajectory

__all__ = [
    "Counts",
    "Model",
    "Power",
    "Recovery",
    "Restarts",
    "Sampler",
    "Trajectory",
    "bin_spikes",
    "compare",
    "learn",
    "learn_network",
    "pilot_model",
    "plan",
    "record_trajectory",
    "run_chain",
    "sample",
    "single_flips",
]
