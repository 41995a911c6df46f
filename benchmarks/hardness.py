"""Diagnostics on long chains, and the reduction at its largest size."""

import numpy as np
from scipy.signal import lfilter
from timing import Speed, cpu_seconds

from nstar.circuits.circuit import random_formula
from nstar.circuits.reduction import recover
from nstar.mcmc import diagnose


def measure():
    mixed = lfilter([1], [1, -0.5], np.random.default_rng(0).normal(size=(4, 100_000)))
    for kind, chains, agree in (("mixed", mixed, True), ("unmixed", mixed + np.arange(4)[:, None], False)):
        seconds, checks = cpu_seconds(lambda chains=chains: diagnose(chains).checks, repeats=1)
        assert checks["rank R-hat"].passed is agree
        yield Speed(f"five diagnostics, 4 {kind} chains x 100,000 draws", seconds, limit=3)
    formula = random_formula(22, 66, rng=0)
    seconds, found = cpu_seconds(lambda: recover(formula.circuit()), repeats=1, warm_up=False)
    assert sum(value << index for index, value in enumerate(found.assignment)) in formula.solutions()
    yield Speed("a solution of 22 variables through the distinguisher", seconds, limit=3)
