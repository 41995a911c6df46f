"""Spend trials near the crossing: find it with a few replicates, then run them all around it."""

from collections.abc import Callable

import numpy as np

from nstar.measure.crossing import Target, margins

# (replicates, rungs) -> scores[rung, trial] of the first replicates. It should remember its trials.
Scores = Callable[[int, range], np.ndarray]

_SCOUTS = 8
# A curve that hugs its target is followed this many rungs past the crossing; its interval then stays open.
_PATIENCE = 5


def locate(scores: Scores, rungs: int, replicates: int, target: Target, start: int = 0) -> int:
    """The first rung at which a sixth of the replicates reach the target; the top one if none does."""
    scouts = min(_SCOUTS, replicates)
    rough = _walk(scores, rungs, scouts, target, start, 2)
    return _walk(scores, rungs, max(scouts, replicates // 6), target, rough, 1)


def search(scores: Scores, rungs: int, replicates: int, target: Target, start: int = 0) -> range:
    """The rungs that hold the crossing and its interval, all run with every replicate."""
    centre = locate(scores, rungs, replicates, target, start)
    window = range(max(centre - 1, 0), min(centre + 2, rungs))
    while True:
        hopeful, estimate, cautious = margins(scores(replicates, window), target)
        # An infinite margin means too few replicates for any rung to close that end.
        open_below = 0 <= hopeful[0] < np.inf and (estimate < 0).sum() < _PATIENCE
        open_above = -np.inf < cautious[-1] < 0 and (estimate >= 0).sum() < _PATIENCE
        if window.start > 0 and (estimate[0] >= 0 or open_below):
            window = range(window.start - 1, window.stop)
        elif window.stop < rungs and (estimate[-1] < 0 or open_above):
            window = range(window.start, window.stop + 1)
        else:
            return window


def _walk(scores: Scores, rungs: int, replicates: int, target: Target, rung: int, stride: int) -> int:
    def reached(rung: int) -> bool:
        return bool(margins(scores(replicates, range(rung, rung + 1)), target)[1, 0] >= 0)

    if reached(rung):
        while rung > 0 and reached(max(rung - stride, 0)):
            rung = max(rung - stride, 0)
        return rung
    while rung < rungs - 1 and not reached(rung):
        rung = min(rung + stride, rungs - 1)
    return rung
