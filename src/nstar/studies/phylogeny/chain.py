"""The Bayesian chain on five taxa, which fits one tree to a mixture of two."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nstar.measure.mean import mean
from nstar.phylogeny.bayesian import run_chain, switches
from nstar.phylogeny.five_taxa import T1, T2, TOPOLOGIES, mixture_law
from nstar.studies.trial import Draws, Point, Row, Trial

SCHEMA = {
    "properties": {
        # Ideal counts are the expected ones, under which the two trees have exactly the same posterior.
        "counts": {"enum": ["ideal", "sampled"]},
        "inner": {"type": "number", "exclusiveMinimum": 0, "default": 0.1},
        "pendant": {"type": "number", "exclusiveMinimum": 0, "default": 0.01},
    }
}
OPTIONS = {
    "properties": {
        "origin": {"enum": ["T1", "T2"]},
        "steps": {"type": "integer", "minimum": 200, "multipleOf": 200},
    }
}

_TREES, _BLOCKS = {"T1": T1, "T2": T2}, 200


class Run(NamedTuple):
    """`shares[tree]` is the share of each block of steps that was spent at that tree."""

    switches: int
    shares: dict[str, np.ndarray]
    block: int


def draw(point: Point, sizes: list[int], rng: np.random.Generator) -> Draws:
    law = mixture_law([T1, T2], point["inner"], point["pendant"])
    more = np.diff(sizes, prepend=0)
    counts = np.outer(more, law) if point["counts"] == "ideal" else rng.multinomial(more, law)
    return map(Trial, counts.cumsum(axis=0))


def estimate(data: np.ndarray, origin: str, steps: int, rng: np.random.Generator) -> Run:
    blocks = run_chain(data, _TREES[origin], steps, rng).reshape(_BLOCKS, -1)
    shares = {name: (blocks == TOPOLOGIES.index(tree)).mean(axis=1) for name, tree in _TREES.items()}
    return Run(switches(blocks.ravel()), shares, blocks.shape[1])


def summarise(answers: Sequence[Run]) -> Iterator[Row]:
    """Means over the runs, and the first run's trace."""
    yield {"quantity": "switches"} | mean([run.switches for run in answers])._asdict()
    for name in _TREES:
        yield {"quantity": f"support_{name}"} | mean([run.shares[name].mean() for run in answers])._asdict()
    for block, share in enumerate(answers[0].shares["T1"], 1):
        yield {"quantity": "trace", "step": block * answers[0].block, "value": share}
