"""What the prefix programme costs on r Mallows ballots, unsplit: a study and its method. The ladder counts items."""

import math
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nstar.measure.mean import mean
from nstar.measure.median import median
from nstar.ranking.blocks import margins_among
from nstar.ranking.moves import improved
from nstar.ranking.orders import by_row_sum, dislocations, restricted
from nstar.ranking.precedence import fixed_pairs, tie_broken
from nstar.ranking.prefixes import Search, search_prefixes
from nstar.studies.ranking.ballots import draw_places
from nstar.studies.trial import Draws, Point, Row, Trial

SCHEMA = {
    "properties": {
        "beta": {"type": "number", "minimum": 0, "maximum": 30},
        "r": {"type": "integer", "minimum": 1, "maximum": 10000},
    }
}

_MAX_STATES, _WIDEST_LEVEL = 5 * 10**6, 10**5


class Cost(NamedTuple):
    """`window` is the least k with which the windowed programme, from the mean-rank order, holds this optimum."""

    states_per_item: float
    seconds: float
    window: float


def draw(point: Point, sizes: list[int], rng: np.random.Generator) -> Draws:
    return (Trial(draw_places(items, point["beta"], point["r"], 1, rng)[0][0]) for items in sizes)


def estimate(data: np.ndarray) -> Cost:
    items, ballots = data.shape
    margins = margins_among(data, np.ones(ballots, np.int64), np.arange(items))
    # Loading the kernels is not to be timed.
    _search(np.zeros((1, 1), np.int64))
    started = time.process_time()
    order, states = _search(margins)
    seconds = time.process_time() - started
    if order is None:
        raise RuntimeError(f"the search gave up after {states} states")
    return Cost(states / items, seconds, int(dislocations(order, by_row_sum(margins)).max()))


def summarise(answers: Sequence[Cost | None]) -> Iterator[Row]:
    """Costs have a long tail, so these are medians. A search that gave up ranks above every other."""
    costs = [answer or Cost(math.inf, math.inf, math.inf) for answer in answers]
    for quantity, values in zip(Cost._fields, zip(*costs, strict=True), strict=True):
        yield {"quantity": quantity} | median(values)._asdict()
    if windows := [int(answer.window) for answer in answers if answer]:
        yield {"quantity": "log_window_states"} | mean([math.log(math.comb(2 * k, k)) for k in windows])._asdict()


def _search(margins: np.ndarray) -> Search:
    start = improved(margins, by_row_sum(margins))
    table = tie_broken(restricted(margins, start))
    order, states = search_prefixes(table, fixed_pairs(table), _MAX_STATES, _WIDEST_LEVEL)
    return Search(None if order is None else start[order], states)
