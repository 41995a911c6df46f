"""Sort from one lasting answer a pair, wrong with probability p: a study and its methods. The ladder counts items."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from nstar.bounds.bound import Bound
from nstar.ranking.bounds import disjoint_swaps
from nstar.ranking.lasting import Sorted, few_queries, noisy_tournament
from nstar.ranking.orders import as_wins, by_row_sum
from nstar.ranking.solver import solve
from nstar.ranking.window import polish
from nstar.studies.ranking import dislocation
from nstar.studies.ranking.kemeny import LIMITS, certified
from nstar.studies.trial import Draws, Point, Trial

SCHEMA = {"properties": {"p": {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 0.5}}}
OPTIONS = {"properties": {"algorithm": {"enum": ["exact", "polish", "few_queries", "win_count"]}}}


def draw(point: Point, sizes: list[int], rng: np.random.Generator) -> Draws:
    """The data are the table of wins, and p."""
    for items in sizes:
        truth = rng.permutation(items)
        yield Trial((noisy_tournament(truth, point["p"], rng), point["p"]), truth)


def estimate(data: tuple[np.ndarray, float], algorithm: str, rng: np.random.Generator) -> Sorted:
    wins, p = data
    if algorithm == "few_queries":
        return few_queries(len(wins), lambda first, second: wins[first, second], p, rng)
    if algorithm == "exact":
        order = certified(*solve(as_wins(wins), LIMITS))
    else:
        order = polish(wins) if algorithm == "polish" else by_row_sum(wins)
    return Sorted(order, len(wins) * (len(wins) - 1) // 2)


def judge(answer: Sorted | None, truth: np.ndarray) -> dict[str, float]:
    if answer is None:
        return dislocation.judge(None, truth) | {"failure": True}
    order, queries = answer
    return dislocation.judge(order, truth) | {"failure": not np.array_equal(order, truth), "queries": queries}


def bounds(point: Point, sizes: list[int]) -> Iterator[Bound]:
    for items in sizes:
        yield replace(disjoint_swaps(items, point["p"], 1), quantity="failure").at(samples=items)
