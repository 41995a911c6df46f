"""The other consensus methods that Mossel's talk lists. Each takes margins; ties go to the lowest item."""

import heapq
from typing import NamedTuple

import numpy as np

from nstar.errors import InputError
from nstar.jit import kernel
from nstar.ranking.components import components
from nstar.ranking.orders import by_row_sum, excess, restricted
from nstar.ranking.sets import majorities, take_lowest

MAX_BRANCHED_ITEMS = 62


class Branched(NamedTuple):
    """`order` is None if the search was stopped."""

    order: np.ndarray | None
    nodes: int


def neighbour_swaps(margins: np.ndarray) -> np.ndarray:
    """From the mean-rank order, swap the neighbours who gain most, while any do."""
    order = by_row_sum(margins)
    while (gains := margins[order[1:], order[:-1]]).max(initial=0) > 0:
        best = gains.argmax()
        order[[best, best + 1]] = order[[best + 1, best]]
    return order


def greedy(margins: np.ndarray) -> np.ndarray:
    """Take the item with the largest sum of margins over the items left, again and again."""
    sums, order = margins.sum(axis=1).astype(float), []
    for _ in range(len(margins)):
        order.append(sums.argmax())
        sums += margins[order[-1]]
        sums[order[-1]] = -np.inf
    return np.array(order)


def greedy_by_component(margins: np.ndarray) -> np.ndarray:
    return np.concatenate([items[greedy(restricted(margins, items))] for items in components(margins)])


def kwik_sort(margins: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Quicksort by the majority, with uniform pivots and a coin for ties."""
    order, waiting = [], [np.arange(len(margins))]
    while waiting:
        items = waiting.pop()
        if len(items) < 2:
            order += items.tolist()
            continue
        pivot = items[rng.integers(len(items))]
        others = items[items != pivot]
        ahead = margins[others, pivot] + rng.random(len(others)) >= 0.5
        waiting += [others[~ahead], np.array([pivot]), others[ahead]]
    return np.array(order)


def ballot_or_kwik_sort(margins: np.ndarray, orders: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The better of one uniformly drawn ballot and one run of KwikSort."""
    return min(orders[rng.integers(len(orders))], kwik_sort(margins, rng), key=lambda order: excess(margins, order))


def branch_and_bound(margins: np.ndarray, most_nodes: int = 10**6) -> Branched:
    """Best first over prefixes, bounded by the cost so far plus the pair bound of the rest. Equal sets are merged."""
    if len(margins) > MAX_BRANCHED_ITEMS:
        raise InputError(f"branch and bound takes at most {MAX_BRANCHED_ITEMS} items, not {len(margins)}")
    order = np.full(len(margins), -1)
    nodes = _best_first(margins, majorities(margins)[1].ravel(), most_nodes, order)
    return Branched(order if order[0] >= 0 else None, nodes)


@kernel
def _best_first(margins: np.ndarray, beaten_by: np.ndarray, most_nodes: int, order: np.ndarray) -> int:
    """A child is made only when it is the cheapest thing left, which keeps the queue as small as the search."""
    size = len(margins)
    left, cost = np.empty(most_nodes + 1, np.int64), np.empty(most_nodes + 1, np.int64)
    parent, last = np.empty(most_nodes + 1, np.int64), np.empty(most_nodes + 1, np.int64)
    table = np.zeros(2 * most_nodes + 1, np.int64)
    left[0], cost[0], nodes = (1 << size) - 1, 0, 1
    # An entry is (the least cost of a node's children not yet made, items left, node).
    queue = [(0, size, 0)]
    while True:
        due, remaining, node = heapq.heappop(queue)
        if remaining == 0:
            for place in range(size - 1, -1, -1):
                order[place], node = last[node], parent[node]
            return nodes - 1
        items, later = left[node], -1
        while items:
            items, item = take_lowest(items)
            price, rivals = cost[node], beaten_by[item] & left[node]
            while rivals:
                rivals, rival = take_lowest(rivals)
                price -= margins[item, rival]
            if price > due and (later < 0 or price < later):
                later = price
            if price != due:
                continue
            child = left[node] ^ (1 << item)
            slot = np.int64(np.uint64(child) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)) % len(table)
            while table[slot] and left[table[slot]] != child:
                slot = (slot + 1) % len(table)
            if not table[slot]:
                if nodes > most_nodes:
                    return most_nodes
                table[slot], left[nodes], cost[nodes], parent[nodes], last[nodes] = nodes, child, due, node, item
                heapq.heappush(queue, (due, remaining - 1, nodes))
                nodes += 1
        if later >= 0:
            heapq.heappush(queue, (later, remaining, node))
