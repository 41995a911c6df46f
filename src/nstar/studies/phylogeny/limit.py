"""Neighbour joining on one-rate distances from infinitely many sites of a mixture."""

import numpy as np

from nstar.phylogeny.joining import corrected_distances, neighbour_joining
from nstar.phylogeny.model import mismatch_probability
from nstar.phylogeny.trees import Tree
from nstar.studies.phylogeny import recovery
from nstar.studies.trial import Draws, Point, Trial

SCHEMA = {
    "properties": {
        "leaves": {"type": "integer", "minimum": 4, "maximum": 10000},
        "slow_rate": {"type": "number", "exclusiveMinimum": 0, "default": 0.2},
        "fast_rate": {"type": "number", "exclusiveMinimum": 0, "default": 1.8},
    }
}

judge = recovery.judge


def draw(point: Point, rng: np.random.Generator) -> Draws:
    tree = recovery.tree_at(point, rng)
    yield Trial(mismatch_probability(tree.path_lengths(), recovery.rates_at(point)), tree)


def estimate(data: np.ndarray) -> Tree:
    return neighbour_joining(corrected_distances(data))
