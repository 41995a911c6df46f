"""The commands on a user's own data, on one core. The R tools that they replace are not run here."""

import subprocess
import sys
import time

import networkx as nx
import numpy as np
from timing import cpu_seconds

from nstar.ising import Model, Sampler, compare, learn, plan, sample


def lattice(rows, columns, coupling):
    return Model(coupling * nx.to_numpy_array(nx.grid_2d_graph(rows, columns)))


def row(work, seconds, limit):
    return {"work": work, "ours": seconds, "peer": None, "theirs": None, "goal": None, "limit": limit}


def questionnaire():
    """14 items with many weak edges and uneven prevalences, which is harder than a sparse model."""
    rng = np.random.default_rng(0)
    upper = np.triu(rng.normal(0.1, 0.15, (14, 14)) * (rng.random((14, 14)) < 0.5), 1)
    return Model(upper + upper.T, rng.normal(-0.1, 0.2, 14))


def measure():
    model = lattice(10, 10, 0.3)
    spins = sample(model, 10_000, rng=0)
    seconds, fit = cpu_seconds(lambda: learn(spins, cores=1))
    assert (fit.couplings[model.couplings != 0] > 0.15).all()
    yield row("EBIC fit, p = 100, n = 10,000", seconds, 3)

    first, second = np.split(sample(questionnaire(), 520, rng=0), [320])
    for method, limit in (("ridge", 2), ("ebic", 20)):
        compare(first, second, method, permutations=19, rng=0)

        def work(method=method):
            return compare(first, second, method, permutations=1000, rng=0, cores=1)

        seconds, found = cpu_seconds(work, repeats=1, warm_up=False)
        assert found.p_value > 0.001
        yield row(f"compare, 520 x 14, 1,000 permutations, {method}", seconds, limit)

    model = lattice(4, 5, 0.3)
    seconds, found = cpu_seconds(lambda: plan(model, rng=0, cores=1), repeats=1, warm_up=False)
    assert (found.thresholded or found).n > found.bound.value
    yield row("plan, exact recovery of 20 nodes", seconds, 30)

    sampler = Sampler(lattice(4, 250, 0.3))
    spins = sampler.draw(20_000, 0)
    seconds, fit = cpu_seconds(lambda: learn(spins, cores=1), repeats=1, warm_up=False)
    assert np.count_nonzero(fit.couplings > 0.15) == 2 * (3 * 250 + 4 * 249)
    yield row("EBIC fit, p = 1,000, n = 20,000", seconds, None)

    yield row("nstar --help, wall time", min(help_seconds() for _ in range(5)), 0.3)


def help_seconds():
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "nstar.cli", "--help"], check=True, capture_output=True)
    return time.perf_counter() - start
