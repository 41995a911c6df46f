"""How often permutation tests reject, when the second of two rings has lost an edge, or has other weights or fields.

An answer holds p-values by name.
"""

from functools import lru_cache

import numpy as np

from nstar.ising.exact import Independent
from nstar.ising.model import Model
from nstar.studies.trial import Draws, Point, Trial

SCHEMA = {
    "properties": {
        "deleted": {"type": "integer", "minimum": 0, "maximum": 6, "default": 0},
        "weight": {"type": "number", "default": 0.3},
        "field": {"type": "number", "default": 0},
        "n1": {"type": "integer", "minimum": 1, "default": 500},
        "n2": {"type": "integer", "minimum": 1, "default": 500},
    }
}

NODES, WEIGHT, LEVEL = 6, 0.3, 0.05


def draw(point: Point, rng: np.random.Generator) -> Draws:
    first = Independent(ring(), rng).advance(point["n1"])
    second = Independent(ring(point["weight"], point["field"], point["deleted"]), rng).advance(point["n2"])
    yield Trial((first.counts(), second.counts()))


def judge(answer: dict[str, float] | None) -> dict[str, bool]:
    return {name: p <= LEVEL for name, p in (answer or {}).items()}


@lru_cache
def ring(weight: float = WEIGHT, field: float = 0, deleted: int = 0) -> Model:
    couplings = weight * np.roll(np.eye(NODES), 1, axis=1)
    couplings[:deleted] = 0
    return Model(couplings + couplings.T, np.full(NODES, field))
