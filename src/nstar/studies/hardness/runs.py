"""Four runs of a chain whose distance to stationarity is known exactly, for diagnostics to judge.

`curie_weiss` starts all runs from all plus (`aligned`) or two from all minus (`opposed`). `needle` is the coNP chain
with one solution that holds 99% of the mass, from uniform states. A draw is recorded every n steps.
"""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from nstar.bounds.bound import Bound
from nstar.mcmc.gadgets import curie_weiss_chain, hamming_chain, uniform_start
from nstar.mcmc.mixing import Chain
from nstar.mcmc.simulate import simulate
from nstar.measure.mean import mean
from nstar.measure.median import median
from nstar.studies.hardness.times import distance_curve, spaced_times, time_to
from nstar.studies.trial import Draws, Point, Row, Trial

SCHEMA = {
    "properties": {
        "chain": {"enum": ["curie_weiss", "needle"]},
        "n": {"type": "integer", "minimum": 2, "maximum": 500},
        "beta": {"type": "number", "minimum": 0, "maximum": 20, "default": 0},
        "starts": {"enum": ["aligned", "opposed", "uniform"]},
        "observable": {"enum": ["magnetisation", "energy"], "default": "magnetisation"},
    }
}

_RUNS = 4


def draw(point: Point, sizes: list[int], rng: np.random.Generator) -> Draws:
    """The data are the second halves of the runs; the truth is the number of steps."""
    n = point["n"]
    starts = {"aligned": [n] * _RUNS, "opposed": [n, n, 0, 0], "uniform": rng.binomial(n, 0.5, _RUNS).tolist()}
    totals = 2 * simulate(_chain_at(point), starts[point["starts"]], sizes[-1], n, rng) - n
    values = -(totals**2) / (2 * n) if point["observable"] == "energy" else totals
    yield from (Trial(values[:, size // 2 : size], n * size) for size in sizes)


def summarise(answers: Sequence[dict[str, bool | float] | None], truths: Sequence[int]) -> Iterator[Row]:
    """The rate of each boolean; of each number the median, which a few runs that change phase cannot move."""
    for name, example in next(filter(None, answers), {}).items():
        labels = {"diagnostic": name, "steps": truths[0]}
        if isinstance(example, bool):
            yield labels | {"quantity": "pass_rate"} | mean([bool(each and each[name]) for each in answers])._asdict()
        else:
            # An undefined value counts as infinite.
            values = np.nan_to_num([each[name] if each else np.inf for each in answers], nan=np.inf, posinf=np.inf)
            yield labels | {"quantity": "median"} | median(values)._asdict()


def bounds(point: Point, sizes: list[int]) -> Iterator[Bound]:
    """For one run. By symmetry, a run from all minus is as far from stationarity as one from all plus."""
    n, chain = point["n"], _chain_at(point)
    start = uniform_start(n) if point["starts"] == "uniform" else n
    times = sorted({*spaced_times(9), n * sizes[-1]})
    yield from distance_curve("one run", chain, times, start)
    yield time_to("one run", chain, 1 / 4, start)
    if point["chain"] == "needle" and point["starts"] == "uniform":
        # Until it meets the solution the run is uniform, so at each step it meets it with chance at most 2^-n.
        for steps in times:
            yield Bound("hitting time", "distance", chain.stationary[0] - (steps + 1) * 2.0**-n).at(steps=steps)


def _chain_at(point: Point) -> Chain:
    return _chain(point["chain"], point["n"], point["beta"])


@cache
def _chain(name: str, n: int, beta: float) -> Chain:
    return hamming_chain(n, 200 * n * 2.0**n) if name == "needle" else curie_weiss_chain(n, beta)
