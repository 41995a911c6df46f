"""Exact independent draws by variable elimination.

Summing out the spins one by one leaves each one's law given the neighbours that it then has. Drawing them in
the reverse order is exact, and the tables are small if the graph has a low treewidth or few spins.
"""

import heapq
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import reverse_cuthill_mckee

from nstar.bits import new_stream, next_uniform
from nstar.ising.model import Model
from nstar.jit import kernel

MAX_WIDTH, MAX_ENTRIES = 24, 2**26
_BLOCK = 256
# Tables this small cost less to fill than a better order costs to find.
_CHEAP = 2**14

# Each node, in the order of elimination, with its neighbours at that time.
Order = list[tuple[int, set[int]]]


class Conditionals(NamedTuple):
    """Step k draws nodes[k] given parents[starts[k]:starts[k + 1]], whose bits index chances[offsets[k]:]."""

    nodes: np.ndarray
    starts: np.ndarray
    parents: np.ndarray
    offsets: np.ndarray
    chances: np.ndarray

    def draw(self, n: int, rng: np.random.Generator) -> np.ndarray:
        return _draw(*self, n, new_stream(rng))


def eliminate(model: Model) -> Conditionals | None:
    """None if no order was found whose tables fit the limits."""
    if np.count_nonzero(model.couplings) > 2 * MAX_WIDTH * model.size:
        return None
    graph = [set(np.flatnonzero(row).tolist()) for row in model.couplings]
    found = [_order(graph, None)]
    if not found[0] or _entries(found[0]) > _CHEAP:
        # Taking the least degree first does badly on lattices, which a sweep suits.
        banded = reverse_cuthill_mckee(csr_array(model.couplings), symmetric_mode=True)
        found += [_order(graph, list(range(model.size))), _order(graph, banded.tolist())]
    best = min((order for order in found if order), key=_entries, default=None)
    return _tabulate(model, best) if best and _entries(best) <= MAX_ENTRIES else None


def _entries(order: Order) -> int:
    return sum(1 << len(neighbours) for _, neighbours in order)


def _order(graph: list[set[int]], sequence: list[int] | None) -> Order | None:
    """In the given sequence, or always a node of least degree; None if that gets too wide."""
    left = {node: set(neighbours) for node, neighbours in enumerate(graph)}
    queue = list(enumerate(sequence)) if sequence else sorted((len(left[node]), node) for node in left)
    order: Order = []
    while queue:
        degree, node = heapq.heappop(queue)
        if node not in left or (not sequence and degree != len(left[node])):
            continue
        neighbours = left.pop(node)
        if len(neighbours) > MAX_WIDTH:
            return None
        for other in neighbours:
            left[other] |= neighbours
            left[other] -= {node, other}
            if not sequence:
                heapq.heappush(queue, (len(left[other]), other))
        order.append((node, neighbours))
    return order


def _tabulate(model: Model, order: Order) -> Conditionals:
    time = {node: step for step, (node, _) in enumerate(order)}
    scopes = [sorted(neighbours, key=time.__getitem__) for _, neighbours in order]
    offsets = np.cumsum([0, *(1 << len(scope) for scope in scopes)])
    chances = np.empty(offsets[-1])
    messages: dict[int, list[tuple[set[int], np.ndarray]]] = {}
    for step, ((node, neighbours), scope) in enumerate(zip(order, scopes, strict=True)):
        field = model.fields[node : node + 1]
        for coupling in model.couplings[node, scope[::-1]]:
            field = np.concatenate([field - coupling, field + coupling])
        log_weights = np.concatenate([-field, field]).reshape([2] * (len(scope) + 1))
        for members, message in messages.pop(node, []):
            log_weights += message.reshape([2 if each in members else 1 for each in (node, *scope)])
        down, up = log_weights.reshape(2, -1)
        gap = up - down
        odds = np.exp(-np.abs(gap))
        chances[offsets[step] : offsets[step + 1]] = np.where(gap > 0, 1.0, odds) / (1 + odds)
        if scope:
            messages.setdefault(scope[0], []).append((neighbours, np.maximum(down, up) + np.log1p(odds)))
    return Conditionals(
        np.array(list(time), np.int64),
        np.cumsum([0, *map(len, scopes)]),
        np.array([parent for scope in scopes for parent in scope], np.int64),
        offsets,
        chances,
    )


@kernel
def _draw(
    nodes: np.ndarray,
    starts: np.ndarray,
    parents: np.ndarray,
    offsets: np.ndarray,
    chances: np.ndarray,
    n: int,
    stream: np.uint64,
) -> np.ndarray:
    spins, bits = np.empty((n, len(nodes)), np.int8), np.empty((len(nodes), _BLOCK), np.uint8)
    index = np.empty(_BLOCK, np.uint32)
    for first in range(0, n, _BLOCK):
        count = min(_BLOCK, n - first)
        for step in range(len(nodes) - 1, -1, -1):
            index[:] = 0
            for place in range(starts[step], starts[step + 1]):
                parent = bits[parents[place]]
                for row in range(count):
                    index[row] = 2 * index[row] + parent[row]
            table, own = chances[offsets[step] :], bits[nodes[step]]
            for row in range(count):
                stream, uniform = next_uniform(stream)
                own[row] = uniform < table[index[row]]
        for row in range(count):
            out = spins[first + row]
            for node in range(len(nodes)):
                out[node] = 2 * bits[node, row] - 1
    return spins
