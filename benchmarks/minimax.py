"""The toolkit of lower bounds at its largest sizes, and the second-moment bound against scipy's hypergeometric law."""

import math

import numpy as np
from timing import Speed, cpu_seconds

from nstar.bounds.packings import greedy_packing
from nstar.bounds.second_moment import overlap_subsets
from nstar.studies.minimax.collision import uniformity_p_value
from nstar.studies.minimax.gaussian_mean import best_packing

UNITS, CHANGED = 10**9, 1000


def second_moment_samples():
    overlap = overlap_subsets(UNITS, CHANGED)
    return overlap.samples(overlap.values, risk_sum=0.5).value


def scipy_samples():
    from scipy.optimize import brentq
    from scipy.special import logsumexp
    from scipy.stats import hypergeom

    shared = np.arange(CHANGED + 1)
    log_chances = hypergeom.logpmf(shared, UNITS, CHANGED, CHANGED)
    return brentq(lambda n: logsumexp(log_chances + n * shared) - math.log(2), 0, 50)


def measure():
    (ours, answer), (theirs, other) = cpu_seconds(second_moment_samples), cpu_seconds(scipy_samples)
    assert math.isclose(answer, other, rel_tol=1e-4)
    work = "second-moment bound, 1000 of 1e9 units"
    yield Speed(work, ours, "scipy.stats", theirs, limit=0.1)
    counts = np.bincount(np.random.default_rng(1).integers(0, 10**6, 5000), minlength=10**6)
    for work, call in {
        "Fano's bound at its best packing, 1024 dimensions": lambda: best_packing(1024, 1 / 8),
        "greedy packing of 20 bits at distance 3": lambda: greedy_packing(20, 3),
        "collision p-value, 5000 of 1e6 symbols, 999 resamples": lambda: uniformity_p_value(counts, rng=1),
    }.items():
        yield Speed(work, cpu_seconds(call)[0], limit=1)
