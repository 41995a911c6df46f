"""Recover the signed edges of a random model of any size, from Glauber updates or independent draws."""

from functools import cache

import numpy as np

from nstar.ising.model import Model
from nstar.studies.dynamics.recovery import nested_counts, open_source, signs_agree
from nstar.studies.trial import Draws, Point

SCHEMA = {
    "properties": {
        "spins": {"type": "integer", "minimum": 4, "maximum": 500},
        "regime": {"enum": ["T", "M", "iid"]},
        "alpha": {"type": "number", "exclusiveMinimum": 0, "maximum": 5},
        "beta": {"type": "number", "exclusiveMinimum": 0, "maximum": 5},
        "fields": {"type": "number", "minimum": 0, "maximum": 5, "default": 0},
        "instance": {"type": "integer", "minimum": 0, "default": 0},
    },
    "if": {"properties": {"regime": {"const": "iid"}}},
    "then": {"properties": {"spins": {"maximum": 24}}},
}


def draw(point: Point, sizes: list[int], rng: np.random.Generator) -> Draws:
    return nested_counts(open_source(_model(point), point["regime"], "glauber", rng), sizes)


def judge(answer: np.ndarray | None, point: Point) -> dict[str, bool]:
    return {"success": answer is not None and signs_agree(answer, _model(point), point["alpha"], "edges_only")}


def _model(point: Point) -> Model:
    return random_model(*(point[name] for name in ("spins", "alpha", "beta", "fields", "instance")))


@cache
def random_model(spins: int, alpha: float, beta: float, fields: float, instance: int) -> Model:
    """A ring and a random matching. Strengths are spaced evenly from alpha to beta, with random signs and places.

    Fields are uniform within plus and minus `fields`.
    """
    rng = np.random.default_rng([spins, instance])
    ring = [(node, (node + 1) % spins) for node in range(spins)]
    matching = rng.permutation(spins)[: spins // 2 * 2].reshape(-1, 2).tolist()
    edges = np.unique(np.sort([*ring, *matching], axis=1), axis=0)
    couplings = np.zeros((spins, spins))
    couplings[tuple(edges.T)] = rng.permutation(np.linspace(alpha, beta, len(edges))) * rng.choice([-1, 1], len(edges))
    return Model(couplings + couplings.T, rng.uniform(-fields, fields, spins))
