"""Directed paths in 2 to 5 dimensions, for n = 8, 16, ...: the second-moment bound, and the Bayes test up to 4."""

from collections.abc import Iterator

import numpy as np

from nstar.bounds.bound import Bound
from nstar.paths.calibration import Sweep, locate
from nstar.paths.intersections import orthant_pairs
from nstar.paths.noise import fill_normal
from nstar.paths.orthant import Orthant
from nstar.paths.responses import FIRST_GUESSES
from nstar.studies.paths.threshold import critical_row
from nstar.studies.trial import Draws, Point, Row, Trial

SCHEMA = {
    "properties": {
        "simulate_to": {"type": "integer", "minimum": 8, "maximum": 64},
        "bound_to": {"type": "integer", "minimum": 8, "maximum": 4096},
        "fields": {"type": "integer", "minimum": 40, "maximum": 100000},
        "alpha": {"type": "number", "exclusiveMinimum": 0, "maximum": 0.25, "default": 0.05},
        "goal": {"type": "number", "minimum": 0.5, "exclusiveMaximum": 1, "default": 0.95},
    },
}

_SIMULATED, _BOUNDED = (2, 3, 4), (2, 3, 4, 5)
_BATCH_NODES = 10**6


def draw(point: Point, rng: np.random.Generator) -> Draws:
    seeds = {(dimension, n): rng.integers(2**63) for dimension in _SIMULATED for n in _sizes(point["simulate_to"])}
    yield Trial((seeds, point["fields"], point["alpha"], point["goal"]))


def estimate(data: tuple[dict[tuple[int, int], int], int, float, float]) -> dict[tuple[int, int], Sweep]:
    seeds, fields, alpha, goal = data
    return {graph: _bayes(*graph, seed, fields, alpha, goal) for graph, seed in seeds.items()}


def summarise(answers: list[dict[tuple[int, int], Sweep]], point: Point, rng: np.random.Generator) -> Iterator[Row]:
    for answer in answers:
        for (dimension, n), sweep in answer.items():
            yield {"dimension": dimension, "n": n} | critical_row(sweep, point["goal"], rng)


def bounds(point: Point) -> Iterator[Bound]:
    for dimension in _BOUNDED:
        for n in _sizes(point["bound_to"]):
            yield orthant_pairs(n, dimension).signal_bound(point["alpha"], point["goal"]).at(dimension=dimension, n=n)


def _bayes(dimension: int, n: int, seed: int, fields: int, alpha: float, goal: float) -> Sweep:
    graph = Orthant(n, dimension)

    def run(signals: np.ndarray, trials: int) -> Sweep:
        rng, batch, found = np.random.default_rng(seed), max(_BATCH_NODES // graph.size, 1), []
        for done in range(0, trials, batch):
            noise = np.empty((graph.size, min(batch, trials - done)), np.float32)
            fill_normal(noise.reshape(-1), rng)
            found.append([graph.log_ratios(noise, signal) for signal in signals.tolist()])
        return Sweep(alpha, np.hstack(found), signals)

    return locate(run, fields, goal, FIRST_GUESSES * orthant_pairs(n, dimension).least_signal(alpha, goal))


def _sizes(largest: int) -> list[int]:
    return [2**exponent for exponent in range(3, largest.bit_length())]
