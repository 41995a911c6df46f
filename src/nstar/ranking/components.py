"""The strongly connected components of the majority's arcs (Kosaraju's two searches, on a dense table)."""

import numpy as np

from nstar.jit import kernel


def components(margins: np.ndarray) -> list[np.ndarray]:
    """Each component's items, lowest first. No positive margin points from a component to an earlier one."""
    size = len(margins)
    finished, _ = _search(margins, np.arange(size - 1, -1, -1), 1)
    items, ends = _search(margins, finished[::-1].copy(), -1)
    stops = (np.flatnonzero(ends) + 1).tolist()
    pieces = (items[start:stop] for start, stop in zip([0, *stops], stops, strict=False))
    return [np.sort(piece) if len(piece) > 1 else piece for piece in pieces]


@kernel
def _search(margins: np.ndarray, roots: np.ndarray, direction: int) -> tuple[np.ndarray, np.ndarray]:
    """Depth first, along the arcs or against them: the items as they finish, and where each tree ends."""
    size, done = len(roots), 0
    finished, ends = np.zeros(size, np.int64), np.zeros(size, np.int64)
    stack, tried, seen = np.zeros(size, np.int64), np.zeros(size, np.int64), np.zeros(size, np.int64)
    for root in roots:
        if seen[root]:
            continue
        stack[0], seen[root], depth = root, 1, 1
        while depth:
            item = stack[depth - 1]
            other = tried[item]
            while other < size and (seen[other] or direction * margins[item, other] <= 0):
                other += 1
            tried[item] = other
            if other < size:
                stack[depth], seen[other] = other, 1
                depth += 1
            else:
                finished[done] = item
                done, depth = done + 1, depth - 1
        ends[done - 1] = 1
    return finished, ends
