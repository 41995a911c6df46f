"""The certified solver: an order of least score, with a lower bound that proves it."""

import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nstar.errors import InputError
from nstar.ranking.components import component_order
from nstar.ranking.cycles import cycle_bound
from nstar.ranking.moves import improved
from nstar.ranking.orders import as_wins, by_row_sum, check_size, differences, excess, restricted
from nstar.ranking.precedence import fixed_pairs, tie_broken
from nstar.ranking.prefixes import search_prefixes
from nstar.ranking.sets import unpacked
from nstar.ranking.triangles import Bracket, solve_triangles

MAX_STATES = 200_000
# The linear programme grows with the majorities that the start reverses, and so does the search worth trying first.
_WIDTH_PER_REVERSAL, _MIN_WIDTH, _MAX_WIDTH = 15, 200, 6000


class Component(NamedTuple):
    """Items that majority cycles tie together, in their final order.

    `gap` is how far their score may be above the least. `stage` is `prefixes`, `triangles` or `branching`,
    whichever closed the gap, or `open`.
    """

    items: np.ndarray
    gap: int
    stage: str


@dataclass(frozen=True)
class Solution:
    """`unique` is None unless it was asked for and settled."""

    order: np.ndarray
    score: int
    components: list[Component]
    unique: bool | None = None

    @property
    def lower_bound(self) -> int:
        return self.score - sum(component.gap for component in self.components)

    @property
    def certified(self) -> bool:
        return self.score == self.lower_bound


@dataclass(frozen=True)
class Limits:
    """`deadline` is on the clock of `time.monotonic`; states and rounds are for each component."""

    deadline: float = math.inf
    states: int = MAX_STATES
    rounds: int | None = None

    @classmethod
    def from_now(cls, seconds: float | None, states: int, rounds: int | None) -> "Limits":
        if not (seconds is None or seconds >= 0) or states < 0 or (rounds or 0) < 0:
            raise InputError("a limit on time, states or rounds must be a number, and not negative")
        return cls(math.inf if seconds is None else time.monotonic() + seconds, states, rounds)


def kemeny(
    wins: ArrayLike,
    *,
    time_limit: float | None = None,
    unique: bool = False,
    max_states: int = MAX_STATES,
    max_rounds: int | None = None,
) -> Solution:
    """An order with the fewest disagreements, which is also a minimum feedback arc set.

    wins[a, b], a whole number, is the weight of "a before b". At a limit the best order and bound so far are returned,
    and `certified` is false. `time_limit` is in seconds; `max_states` and `max_rounds` limit the prefix programme and
    the linear programmes without a clock. `unique` also decides whether another order has the same score.
    """
    limits, wins = Limits.from_now(time_limit, max_states, max_rounds), as_wins(wins)
    (order, parts), alone = solve(wins, limits), None
    if unique:
        tables = (differences(restricted(wins, part.items)) for part in parts)
        alone = is_unique(wins[order[:-1], order[1:]] - wins[order[1:], order[:-1]], parts, tables, limits)
    return Solution(order, excess(wins, order), parts, alone)


def solve(wins: np.ndarray, limits: Limits) -> tuple[np.ndarray, list[Component]]:
    """From a checked table: an order, and its components of more than one item."""

    def solve_component(items: np.ndarray) -> tuple[np.ndarray, list[Component]]:
        margins = differences(restricted(wins, items))
        start = improved(margins, by_row_sum(margins))
        found = _bracket(restricted(margins, start), limits)
        order, gap = start[found.order], int(found.excess - found.bound)
        return order, [Component(order, gap, "open" if gap else found.stage)]

    return solve_pieces(*component_order(wins), solve_component)


def solve_pieces(
    order: np.ndarray, stops: np.ndarray, solve_piece: Callable[[np.ndarray], tuple[np.ndarray, list[Component]]]
) -> tuple[np.ndarray, list[Component]]:
    """Sort each stretch of the order alone. The small ones go first, so that a hard one does not use up their time."""
    sizes, parts = stops - np.append(0, stops[:-1]), {}
    check_size(sizes.max())
    for size, stop in sorted(zip(sizes[sizes > 1].tolist(), stops[sizes > 1].tolist(), strict=True)):
        items = order[stop - size : stop].copy()
        within, found = solve_piece(items)
        order[stop - size : stop] = items[within]
        parts[stop] = [Component(items[members], gap, stage) for members, gap, stage in found]
    return order, [part for stop in sorted(parts) for part in parts[stop]]


def is_unique(
    neighbours: np.ndarray, parts: list[Component], tables: Iterable[np.ndarray], limits: Limits
) -> bool | None:
    """From the margins between an order's neighbours, and each component's margins in its final order.

    Any other order of k items reverses one of the k - 1 neighbouring pairs. So scale the margins by k and reward each
    such reversal with 1: the order stays optimal only if it was the only optimum.
    """
    if any(part.gap for part in parts):
        return None
    if (neighbours == 0).any():
        return False
    settled = True
    for table in tables:
        size = len(table)
        tilted = size * table - np.eye(size, k=1, dtype=np.int64) + np.eye(size, k=-1, dtype=np.int64)
        rival, rival_parts = solve(np.maximum(tilted, 0), limits)
        if excess(tilted, rival) < excess(tilted, np.arange(size)):
            return False
        settled &= not any(part.gap for part in rival_parts)
    return settled or None


def _bracket(margins: np.ndarray, limits: Limits) -> Bracket:
    order = np.arange(len(margins))
    found = Bracket(order, excess(margins, order), 0, "open")
    if time.monotonic() < limits.deadline:
        fixed = np.zeros(margins.shape, bool)
        if limits.states:
            reversals, strict = excess((margins > 0).astype(np.int64), order), tie_broken(margins)
            after, widest = fixed_pairs(strict), min(_MIN_WIDTH + _WIDTH_PER_REVERSAL * reversals, _MAX_WIDTH)
            best = search_prefixes(strict, after, limits.states, widest).order
            if best is not None:
                least = excess(margins, best)
                return Bracket(best, least, least, "prefixes")
            fixed = unpacked(after, len(margins))
        found = solve_triangles(margins, fixed, limits.deadline, limits.rounds)
    if found.bound < found.excess and (packed := cycle_bound(margins)) > found.bound:
        return found._replace(bound=packed, stage="triangles")
    return found
