"""The strongly connected components of the majority's arcs (Kosaraju's two searches, on sets of items)."""

import numpy as np

from nstar.jit import kernel
from nstar.ranking.sets import majorities, take_lowest


def components(table: np.ndarray) -> list[np.ndarray]:
    """From wins or margins: each component's items, lowest first. No majority points back to an earlier component."""
    order, stops = component_order(table)
    return np.split(order, stops[:-1])


def component_order(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The components end to end, and where each stops."""
    beats, beaten_by = majorities(table)
    finished, _ = _search(beats, np.arange(len(table) - 1, -1, -1))
    _, trees = _search(beaten_by, finished[::-1].copy())
    return np.argsort(trees, kind="stable"), np.bincount(trees).cumsum()


@kernel
def _search(arcs: np.ndarray, roots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Depth first: the items as they finish, and the number of each item's tree."""
    (size, words), done, tree = arcs.shape, 0, -1
    finished, trees = np.zeros(size, np.int64), np.zeros(size, np.int64)
    stack, seen = np.zeros(size, np.int64), np.zeros(words, np.int64)
    for root in roots:
        if seen[root >> 6] >> (root & 63) & 1:
            continue
        stack[0], depth, tree = root, 1, tree + 1
        while depth:
            item, word = stack[depth - 1], 0
            seen[item >> 6] |= 1 << (item & 63)
            while word < words and not arcs[item, word] & ~seen[word]:
                word += 1
            if word < words:
                stack[depth] = 64 * word + take_lowest(arcs[item, word] & ~seen[word])[1]
                depth += 1
            else:
                finished[done], trees[item] = item, tree
                done, depth = done + 1, depth - 1
    return finished, trees
