"""Variable elimination. It treats a circuit's field as any pairwise field, and so checks `inference` independently."""

import math
from typing import Any

import numpy as np

from nstar.circuits.field import Field
from nstar.errors import InputError

MAX_TABLE = 2**24


def marginal_by_elimination(field: Field, node: int) -> np.ndarray:
    """The total weight of each state of `node`. Beyond about 8 inputs, this is slower than enumeration."""
    factors = [([each], np.ones(size)) for each, size in enumerate(field.sizes)]
    factors += [([earlier, later], np.array(weights, dtype=float)) for earlier, later, weights in field.edges]
    for removed in _greedy_order(field, node):
        touching = [factor for factor in factors if removed in factor[0]]
        factors = [factor for factor in factors if removed not in factor[0]]
        kept = sorted({each for scope, _ in touching for each in scope} - {removed})
        axis = {each: index for index, each in enumerate([*kept, removed])}
        operands: list[Any] = [part for scope, table in touching for part in (table, [axis[each] for each in scope])]
        factors.append((kept, np.einsum(*operands, list(range(len(kept))))))
    return math.prod((table for _, table in factors), start=np.ones(field.sizes[node]))


def _greedy_order(field: Field, kept: int) -> list[int]:
    """Each time, the node whose removal makes the smallest table."""
    neighbours: list[set[int]] = [set() for _ in field.sizes]
    for earlier, later, _ in field.edges:
        neighbours[earlier].add(later)
        neighbours[later].add(earlier)

    def table_size(node: int) -> int:
        return math.prod(field.sizes[each] for each in neighbours[node])

    waiting, order = {node: table_size(node) for node in range(len(field.sizes)) if node != kept}, []
    while waiting:
        node = min(waiting, key=waiting.__getitem__)
        if (size := waiting.pop(node)) > MAX_TABLE:
            raise InputError(f"elimination would need a table of {size} entries; the limit is {MAX_TABLE}")
        for each in neighbours[node]:
            neighbours[each] = (neighbours[each] | neighbours[node]) - {each, node}
            if each != kept:
                waiting[each] = table_size(each)
        order.append(node)
    return order
