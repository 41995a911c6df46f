"""The linear ordering programme, with its triangle inequalities added only as they are violated.

X[a, b] in [0, 1] says that a is before b, and X[a, b] + X[b, c] + X[c, a] <= 2 forbids a cycle. Only the pairs of
pooled cycles are variables; any other pair goes its cheapest way, so every round solves a relaxation. A pair with no
margin costs nothing either way and is left out; longer cycles then stand in for the triangles through it.
"""

import math
import time
from typing import NamedTuple

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, linprog, milp
from scipy.sparse import csr_array

from nstar.ranking.components import component_order
from nstar.ranking.cycles import NO_CYCLES, Cycles, violated_cycles, violated_triangles
from nstar.ranking.moves import improved, shaken
from nstar.ranking.orders import by_row_sum, excess, restricted

# A pull towards the best order keeps equally good solutions from wandering. Bounds are computed without it.
_PULL = 1e-5
# Where rounds are limited, so is each round's branching.
_NODES_PER_ROUND = 1000
# With at most this many arcs an item, longer cycles are looked for through every arc, not just the backward ones.
_SPARSE = 80
# A round wants this many cycles an item.
_LONG = 4


class Bracket(NamedTuple):
    """The best order found, its excess, a lower bound on any order's, and the stage that gave the bound."""

    order: np.ndarray
    excess: int
    bound: int
    stage: str


class _Programme(NamedTuple):
    """Minimise offset + costs @ x under rows @ x <= limits, where x is X[first, second]."""

    first: np.ndarray
    second: np.ndarray
    offset: float
    costs: np.ndarray
    rows: csr_array
    limits: np.ndarray


def solve_triangles(margins: np.ndarray, fixed: np.ndarray, deadline: float, most_rounds: int | None) -> Bracket:
    """The items are numbered in the best order known, and some optimum has a before b wherever fixed[a, b]."""
    order, rng = np.arange(len(margins)), np.random.default_rng(0)
    cheapest = fixed | ((margins > 0) & ~fixed.T)
    floor = -int(margins[fixed & (margins < 0)].sum())
    # Every excess is a multiple of this, as of 2 with an even number of complete ballots.
    unit = int(np.gcd.reduce(margins[margins > 0]))
    best, bound, stage = excess(margins, order), floor, "triangles"
    before, pool, rounds = cheapest.astype(float), NO_CYCLES, 0
    while bound < best and rounds != most_rounds and time.monotonic() < deadline:
        rounds += 1
        fresh = _violated(before, cheapest, rng)
        if len(fresh.lengths):
            pool += fresh.distinct()
        elif stage == "branching":
            break
        elif len(pool.lengths):
            order = shaken(margins, order, rng)
            if (best := excess(margins, order)) == bound:
                break
            stage = "branching"
        if len(pool.lengths):
            programme = _programme(margins, fixed, cheapest, floor, pool)
            first, second, seconds = programme.first, programme.second, max(deadline - time.monotonic(), 1e-3)
            if stage == "triangles":
                places = np.argsort(order)
                x, value = _relax(programme, places[first] < places[second], seconds)
            else:
                x, value = _branch(programme, seconds, _NODES_PER_ROUND if most_rounds else None)
            bound = max(bound, unit * math.ceil((value - 1e-4 - 1e-14 * value) / unit))
            if x is None or bound == best:
                break
            before[first, second], before[second, first] = x, 1 - x
        rounded = improved(margins, _rounded(before))
        if (found := excess(margins, rounded)) <= best:
            order, best = rounded, found
    if bound > best:
        raise ArithmeticError(f"HiGHS gave the lower bound {bound}, above a known order's {best}")
    return Bracket(order, best, bound, stage)


def _violated(before: np.ndarray, cheapest: np.ndarray, rng: np.random.Generator) -> Cycles:
    size, arcs, triangles = len(before), np.count_nonzero(cheapest), violated_triangles(before, rng)
    if 2 * arcs == size * (size - 1) or len(triangles.lengths) >= _LONG * size:
        return triangles
    if arcs <= _SPARSE * size:
        return triangles + violated_cycles(before * cheapest, cheapest).distinct().shortest(_LONG * size)
    return triangles + violated_cycles(before * cheapest, np.tri(size, dtype=bool))


def _rounded(before: np.ndarray) -> np.ndarray:
    """An order that follows the solution wherever it has no cycle."""
    leaning = np.rint(1000 * (before - before.T)).astype(np.int64)
    order, stops = component_order(leaning)
    sizes = np.diff(stops, prepend=0)
    for size, stop in zip(sizes[sizes > 1], stops[sizes > 1], strict=True):
        items = order[stop - size : stop]
        items[:] = items[by_row_sum(restricted(leaning, items))]
    return order


def _programme(margins: np.ndarray, fixed: np.ndarray, cheapest: np.ndarray, floor: int, pool: Cycles) -> _Programme:
    size, free = len(margins), ~fixed.ravel()[pool.arcs]
    owners = np.repeat(np.arange(len(pool.lengths)), pool.lengths)[free]
    tails, heads = np.divmod(pool.arcs[free], size)
    pairs, columns = np.unique(np.minimum(tails, heads) * size + np.maximum(tails, heads), return_inverse=True)
    first, second = np.divmod(pairs, size)
    starts = np.searchsorted(owners, np.arange(len(pool.lengths) + 1))
    rows = csr_array((np.where(tails < heads, 1.0, -1.0), columns, starts), shape=(len(pool.lengths), len(pairs)))
    limits = np.bincount(owners, tails < heads, len(pool.lengths)) - 1
    costs = -margins[first, second].astype(float)
    return _Programme(first, second, floor - costs @ cheapest[first, second], costs, rows, limits)


def _relax(programme: _Programme, best: np.ndarray, seconds: float) -> tuple[np.ndarray | None, float]:
    """The bound is recomputed from the multipliers, so it holds whatever the solver's tolerances were."""
    _, _, offset, costs, rows, limits = programme
    pulled = costs + np.where(best, -_PULL, _PULL)
    found = linprog(pulled, rows, limits, bounds=(0, 1), options={"time_limit": seconds, "presolve": False})
    if not found.success:
        return None, 0.0
    multipliers = np.maximum(-found.ineqlin.marginals, 0)
    return found.x, offset - multipliers @ limits + np.minimum(costs + multipliers @ rows, 0).sum()


def _branch(programme: _Programme, seconds: float, nodes: int | None) -> tuple[np.ndarray | None, float]:
    _, _, offset, costs, rows, limits = programme
    options = {"time_limit": seconds, "node_limit": nodes, "mip_rel_gap": 0}
    cycles = LinearConstraint(rows, ub=limits)
    found = milp(costs, integrality=1, bounds=Bounds(0, 1), constraints=cycles, options=options)
    # After a limit only the dual bound is a bound.
    bounded = found.mip_dual_bound is not None and math.isfinite(found.mip_dual_bound)
    return None if found.x is None else found.x.round(), offset + found.mip_dual_bound if bounded else 0.0
