"""The `estimate` stage: run one method on a point's draws."""

import math
from typing import Any

from nstar.measure.search import search
from nstar.pipeline.trials import Trials, load, store

_REACH = 1000


def estimate(spec: dict[str, Any], inputs: list[str], outputs: list[str]) -> None:
    draws = load(inputs[0])
    setup, trials = draws.setup, Trials(draws, spec)
    rungs = range(setup.rungs)
    if setup.searched:
        # A method that never succeeds would otherwise simulate to the top of a ladder meant for the coldest point.
        reach = setup.sizes[draws.start] * _REACH if setup.pilot else math.inf
        rungs = search(
            trials.scores, sum(size <= reach for size in setup.sizes), setup.replicates, setup.target, draws.start
        )
    store((setup, trials.outcomes(setup.replicates, rungs)), outputs[0])
