"""The pruned prefix programme: an exact search over the sets of items that can open an optimal order.

A state is a set S of placed items, with its cheapest order. Placing v next costs c(S, v), the positive margins of the
unplaced items over v. If S opens some optimum then so does its stored order, and in an optimum no move of one item
gains. So a state or a step that allows such a move is dropped, and finishing the search is a proof.
"""

from typing import NamedTuple

import numpy as np

from nstar.jit import kernel
from nstar.ranking.orders import excess
from nstar.ranking.sets import majorities, take_lowest

# Moves are looked for among this many of the last items placed.
_LOOK_BACK = 48
# Odd and irregular, so that multiplying by it mixes a word's bits.
_MIXER = 0x2545F4914F6CDD1D


class Search(NamedTuple):
    """`order` is None if the search gave up."""

    order: np.ndarray | None
    states: int


def search_prefixes(margins: np.ndarray, after: np.ndarray, most_states: int, widest: int) -> Search:
    """The items are numbered in a good order, and `after` holds the fixed pairs. `widest` limits one level's states."""
    size = len(margins)
    order = np.full(size, -1)
    widest = min(widest, most_states, 2 ** min(size, 40))
    most_states = min(most_states, size * widest + 1)
    states = _search(
        margins, majorities(margins)[1], after, excess(margins, np.arange(size)), most_states, widest, order
    )
    return Search(order if order[0] >= 0 else None, states)


@kernel
def _search(
    margins: np.ndarray,
    beaten_by: np.ndarray,
    after: np.ndarray,
    ceiling: int,
    most_states: int,
    widest: int,
    order: np.ndarray,
) -> int:
    size, words = after.shape
    parent, last = np.empty(most_states, np.int64), np.empty(most_states, np.int64)
    # States are numbered level by level. These tables hold two levels, in turn, by a state's rank within its level.
    unplaced, cost = np.empty((2, widest, words), np.int64), np.empty((2, widest), np.int64)
    # The last items placed, latest first, and each one's margins over the items placed since.
    tail, hold = np.empty((2, widest, _LOOK_BACK), np.int64), np.empty((2, widest, _LOOK_BACK), np.int64)
    slots = 2
    while slots < 2 * widest:
        slots *= 2
    table = np.zeros(slots, np.int64)
    ready, steps, step_costs = np.empty(words, np.int64), np.empty(size, np.int64), np.empty(size, np.int64)
    for word in range(words):
        unplaced[0, 0, word] = -1 if size >= 64 * word + 64 else ~(-1 << (size & 63))
    cost[0, 0], previous, first, states = 0, 0, 0, 1
    for level in range(size):
        now, then, stop, depth = level & 1, 1 - (level & 1), states, min(level, _LOOK_BACK)
        for state in range(first, stop):
            rank = state - first
            if level:
                item, source = last[state], parent[state] - previous
                tail[now, rank, 0], hold[now, rank, 0] = item, 0
                for back in range(1, depth):
                    placed = tail[then, source, back - 1]
                    tail[now, rank, back] = placed
                    hold[now, rank, back] = hold[then, source, back - 1] - margins[item, placed]

            for word in range(words):
                ready[word] = unplaced[now, rank, word]
            for word in range(words):
                bits = ready[word]
                while bits:
                    bits, bit = take_lowest(bits)
                    for other in range(words):
                        ready[other] &= ~after[64 * word + bit, other]
                    bits &= ready[word]

            count, alive = 0, True
            for word in range(words):
                bits = ready[word]
                while bits and alive:
                    bits, bit = take_lowest(bits)
                    item, run, gain, slack = 64 * word + bit, 0, 0, 0
                    for back in range(depth):
                        margin = margins[item, tail[now, rank, back]]
                        run += margin
                        gain, slack = max(gain, run), min(slack, hold[now, rank, back] - margin)
                    if slack < 0 and gain == 0:
                        continue
                    price = 0
                    for other in range(words):
                        rivals = beaten_by[item, other] & unplaced[now, rank, other]
                        while rivals and (gain == 0 or price < gain):
                            rivals, bit = take_lowest(rivals)
                            price -= margins[item, 64 * other + bit]
                    # Wherever the item lands, moving it back into the tail would gain.
                    alive = gain <= price
                    if gain == 0 and cost[now, rank] + price <= ceiling:
                        steps[count], step_costs[count] = item, cost[now, rank] + price
                        count += 1

            for step in range(count if alive else 0):
                item, key = steps[step], np.int64(0)
                for word in range(words):
                    ready[word] = unplaced[now, rank, word]
                ready[item >> 6] ^= 1 << (item & 63)
                for word in range(words):
                    key = np.int64(np.uint64(key ^ ready[word]) * np.uint64(_MIXER))
                    key ^= key >> 32
                slot = (key ^ key >> 17) & (slots - 1)
                # Entries of earlier levels count as empty.
                while table[slot] >= stop:
                    differs = 0
                    for word in range(words):
                        differs |= ready[word] ^ unplaced[then, table[slot] - stop, word]
                    if not differs:
                        break
                    slot = (slot + 1) & (slots - 1)
                if table[slot] < stop:
                    if states == most_states or states - stop == widest:
                        return states
                    table[slot], cost[then, states - stop] = states, ceiling + 1
                    for word in range(words):
                        unplaced[then, states - stop, word] = ready[word]
                    states += 1
                child = table[slot]
                if step_costs[step] < cost[then, child - stop]:
                    cost[then, child - stop], parent[child], last[child] = step_costs[step], state, item
        previous, first = first, stop
    if first < states:
        for place in range(size - 1, -1, -1):
            order[place], first = last[first], parent[first]
    return states
