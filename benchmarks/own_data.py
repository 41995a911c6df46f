"""The commands on a user's own data, on one core. The R tools that they replace are not run here."""

import subprocess
import sys
import time

import numpy as np
from models import lattice
from timing import Speed, cpu_seconds

from nstar.ising import Sampler, learn, plan, sample


def measure():
    model = lattice(10, 10, 0.3)
    spins = sample(model, 10_000, rng=0)
    seconds, fit = cpu_seconds(lambda: learn(spins, cores=1))
    assert (fit.couplings[model.couplings != 0] > 0.15).all()
    yield Speed("EBIC fit, p = 100, n = 10,000", seconds, limit=3)

    model = lattice(4, 5, 0.3)
    seconds, found = cpu_seconds(lambda: plan(model, rng=0, cores=1), repeats=1, warm_up=False)
    assert (found.thresholded or found).n > found.bound.value
    yield Speed("plan, exact recovery of 20 nodes", seconds, limit=30)

    sampler = Sampler(lattice(4, 250, 0.3))
    spins = sampler.draw(20_000, 0)
    seconds, fit = cpu_seconds(lambda: learn(spins, cores=1), repeats=1, warm_up=False)
    assert np.count_nonzero(fit.couplings > 0.15) == 2 * (3 * 250 + 4 * 249)
    yield Speed("EBIC fit, p = 1,000, n = 20,000", seconds)

    yield Speed("nstar --help, wall time", min(help_seconds() for _ in range(5)), limit=0.3)


def help_seconds():
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "nstar.cli", "--help"], check=True, capture_output=True)
    return time.perf_counter() - start
