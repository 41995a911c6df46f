"""Diagnostics on long chains, and the reduction at its largest size."""

from collections.abc import Iterator

import numpy as np
from scipy.signal import lfilter
from timing import cpu_seconds

from nstar.circuits.circuit import random_formula
from nstar.circuits.reduction import recover
from nstar.mcmc.diagnostics import diagnose


def measure() -> Iterator[dict]:
    alone = {"peer": None, "theirs": None, "goal": None}
    mixed = lfilter([1], [1, -0.5], np.random.default_rng(0).normal(size=(4, 100_000)))
    for kind, chains, agree in (("mixed", mixed, True), ("unmixed", mixed + np.arange(4)[:, None], False)):
        seconds, checks = cpu_seconds(lambda chains=chains: diagnose(chains).checks, repeats=1)
        assert checks["rank R-hat"].passed is agree
        yield alone | {"work": f"five diagnostics, 4 {kind} chains x 100,000 draws", "ours": seconds, "limit": 3}
    formula = random_formula(22, 66, rng=0)
    seconds, found = cpu_seconds(lambda: recover(formula.circuit()), repeats=1, warm_up=False)
    assert sum(value << index for index, value in enumerate(found.assignment)) in formula.solutions()
    yield alone | {"work": "a solution of 22 variables through the distinguisher", "ours": seconds, "limit": 3}
