"""The `estimate` stage: run one method on a point's draws."""

from typing import Any

from nstar.measure.search import search
from nstar.pipeline.trials import Trials, load, store


def estimate(spec: dict[str, Any], inputs: list[str], outputs: list[str]) -> None:
    draws = load(inputs[0])
    setup, trials = draws.setup, Trials(draws, spec)
    rungs = range(setup.rungs)
    if setup.searched:
        rungs = search(trials.scores, setup.rungs, setup.replicates, setup.target, draws.start)
    store((setup, trials.outcomes(setup.replicates, rungs)), outputs[0])
