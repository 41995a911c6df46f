"""Sort by queries with fresh noise on each: a study and its methods. The ladder counts items."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from nstar.bounds.bound import Bound
from nstar.ranking.bounds import asymptotic_queries, query_bounds
from nstar.ranking.lasting import Sorted
from nstar.ranking.repeated import Simulated, noisy_sort
from nstar.studies.trial import Draws, Point, Trial

SCHEMA = {
    "properties": {
        "eps": {"type": "number", "minimum": 0.005, "maximum": 0.499},
        "delta": {"type": "number", "minimum": 1e-12, "exclusiveMaximum": 0.5, "default": 0.0001},
    }
}
OPTIONS = {"properties": {"algorithm": {"enum": ["posterior", "merge", "tree_walk"]}}}


@dataclass(frozen=True)
class Task:
    """A method learns about the order only by putting queries to `comparison`."""

    items: int
    eps: float
    delta: float
    comparison: Simulated


def draw(point: Point, sizes: list[int], rng: np.random.Generator) -> Draws:
    for items in sizes:
        truth = rng.permutation(items)
        yield Trial(Task(items, point["eps"], point["delta"], Simulated(truth, point["eps"])), truth)


def estimate(data: Task, algorithm: str, rng: np.random.Generator) -> Sorted:
    return noisy_sort(data.items, data.comparison, data.eps, data.delta, algorithm, rng)


def judge(answer: Sorted | None, truth: np.ndarray) -> dict[str, float]:
    if answer is None:
        return {"failure": True}
    return {"failure": not np.array_equal(answer[0], truth), "queries": answer[1]}


def bounds(point: Point, sizes: list[int]) -> Iterator[Bound]:
    for items in sizes:
        yield from (bound.at(samples=items) for bound in query_bounds(items, point["eps"], point["delta"]))
        limit = asymptotic_queries(items, point["eps"])
        yield Bound("optimum as n grows (Gu and Xu; a guide)", "asymptotic_queries", limit, "exact").at(samples=items)
