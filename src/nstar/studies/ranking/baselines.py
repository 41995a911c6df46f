"""Every consensus method on the same Mallows ballots, against the optimum: a study and its one method.

The ladder counts items.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from nstar.measure.mean import mean
from nstar.measure.median import median
from nstar.ranking import baselines
from nstar.ranking.cycles import cycle_bound
from nstar.ranking.fitting import fit
from nstar.ranking.mallows import Mallows
from nstar.ranking.orders import by_row_sum, margins_of, pair_bound, score
from nstar.ranking.profile import Profile
from nstar.ranking.solver import Limits, solve
from nstar.ranking.window import windowed
from nstar.studies.ranking.kemeny import LIMITS, certified
from nstar.studies.trial import Draws, Point, Row, Trial

SCHEMA = {
    "properties": {
        "beta": {"type": "number", "minimum": 0, "maximum": 30},
        "r": {"type": "integer", "minimum": 2, "maximum": 10000},
    }
}
OPTIONS = {"properties": {"most_nodes": {"type": "integer", "minimum": 1, "maximum": 100000000}}}

SOLVER, BRANCHING, WINDOW = "certified solver", "branch and bound", "windowed programme, k = 5"
GENERALISED, PROGRAMME, BOUNDS = "generalised Mallows centre", "integer programme", ("cycle bound", "pair bound")
_MAX_GENERALISED = 10

Scores = dict[str, dict[str, Any]]


def draw(point: Point, sizes: list[int], rng: np.random.Generator) -> Draws:
    return (Trial(Mallows(rng.permutation(items), point["beta"]).sample(point["r"], rng)) for items in sizes)


def estimate(data: np.ndarray, most_nodes: int, rng: np.random.Generator) -> Scores:
    _load_kernels()
    return _compare(data, most_nodes, rng)


def summarise(answers: Sequence[Scores | None]) -> Iterator[Row]:
    """Branch and bound has a score only where it finished. Nodes and seconds are medians."""
    done = [answer for answer in answers if answer]
    for method in done[0] if done else ():
        for quantity in ("score_ratio", "optimal", "nodes", "seconds"):
            if values := [answer[method][quantity] for answer in done if quantity in answer[method]]:
                summary = median(values) if quantity in ("nodes", "seconds") else mean(values)
                yield {"method": method, "quantity": quantity} | summary._asdict()


def _compare(orders: np.ndarray, most_nodes: int, rng: np.random.Generator) -> Scores:
    wins = Profile.from_orders(orders).wins()
    margins, floor = margins_of(wins), pair_bound(wins)
    methods: dict[str, Callable[[], Any]] = {
        SOLVER: lambda: certified(*solve(wins, LIMITS)),
        PROGRAMME: lambda: certified(*solve(wins, Limits(states=0, rounds=LIMITS.rounds))),
        BRANCHING: lambda: baselines.branch_and_bound(margins, most_nodes),
        WINDOW: lambda: windowed(wins, 5),
        "mean rank": lambda: by_row_sum(margins),
        "mean rank and swaps": lambda: baselines.neighbour_swaps(margins),
        "greedy": lambda: baselines.greedy(margins),
        "greedy by component": lambda: baselines.greedy_by_component(margins),
        "ballot or KwikSort": lambda: baselines.ballot_or_kwik_sort(margins, orders, rng),
        BOUNDS[0]: lambda: floor + cycle_bound(margins),
        BOUNDS[1]: lambda: pair_bound(wins),
    }
    if len(wins) <= _MAX_GENERALISED:
        methods[GENERALISED] = lambda: fit(orders, generalised=True).model.centre
    scores: Scores = {}
    for name, method in methods.items():
        started = time.process_time()
        found = method()
        scores[name] = {"seconds": time.process_time() - started, "optimal": False}
        if name == BRANCHING:
            found, scores[name]["nodes"] = found
        if found is not None:
            scores[name]["score"] = value = found if name in BOUNDS else score(wins, found)
            least = scores[SOLVER]["score"]
            scores[name] |= {"optimal": value == least, "score_ratio": value / least if least else 1.0}
    return scores


@cache
def _load_kernels() -> None:
    """So that loading is not timed."""
    _compare(np.array([[0, 1, 2], [1, 2, 0], [2, 0, 1]]), 10, np.random.default_rng(0))
