"""The `sample` stage: find where the ladder matters, and draw the replicates there."""

import pickle
from typing import Any

from nstar.measure.search import locate
from nstar.pipeline.trials import Draws, Setup, Trials, store

_PILOT_REPLICATES = 8
_RUNGS_BELOW, _RUNGS_ABOVE = 2, 3


def sample(spec: dict[str, Any], inputs: list[str], outputs: list[str]) -> None:
    # Only Snakemake knows where a download is, if the workflow is a module with a prefix.
    if inputs:
        spec = spec | {"file": inputs[0]}
    setup = Setup(**spec)
    draws, rungs = Draws(setup), range(setup.rungs)
    if setup.pilot:
        scouts = min(_PILOT_REPLICATES, setup.replicates)
        draws.start = locate(Trials(draws, setup.pilot).scores, setup.rungs, scouts, setup.target)
        rungs = rungs[max(draws.start - _RUNGS_BELOW, 0) : draws.start + _RUNGS_ABOVE + 1]
    # With no pilot, a searched ladder may reach far beyond what any method needs.
    if setup.keep_mb and (setup.pilot or not setup.searched):
        draws.kept = _draw_if_small(draws, list(rungs))
    store(draws, outputs[0])


def _draw_if_small(draws: Draws, rungs: list[int]) -> dict[tuple[int, int], bytes]:
    """Every replicate at these rungs, or none if they are on course to exceed `keep_mb`."""
    kept, size, share = {}, 0, draws.setup.keep_mb * 1e6 / draws.setup.replicates
    for replicate in range(draws.setup.replicates):
        for rung, trial in draws.trials(replicate, rungs):
            kept[replicate, rung] = pickle.dumps(trial, protocol=5)
            size += len(kept[replicate, rung])
            if size > share * (replicate + 1):
                return {}
    return kept
