"""Recover the signed graph of a 16-spin model from one trajectory, restarts, queries or independent draws."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from nstar.bounds.bound import Bound
from nstar.errors import InputError
from nstar.ising.counts import Counts
from nstar.ising.exact import Independent
from nstar.ising.limits import weakest_edge_bound
from nstar.ising.model import Model, rule_code
from nstar.ising.restarts import Restarts, update_once
from nstar.ising.trajectory import Trajectory
from nstar.measure.crossing import Target
from nstar.studies.dynamics.models import published_model
from nstar.studies.trial import Draws, Point, Trial

SCHEMA = {
    "properties": {
        "graph": {
            "enum": [
                "lattice_ferro",
                "lattice_spin_glass",
                "lattice_impurity",
                "regular3_ferro",
                "regular3_spin_glass",
                "regular3_impurity",
            ]
        },
        "regime": {"enum": ["T", "M", "active", "iid"]},
        "sampler": {"enum": ["glauber", "metropolis", "metropolis_sweep", "exact"]},
        "alpha": {"type": "number", "exclusiveMinimum": 0, "maximum": 20, "default": 0.4},
        "beta": {"type": "number", "exclusiveMinimum": 0, "maximum": 20},
        "criterion": {"enum": ["with_fields", "edges_only"], "default": "with_fields"},
    },
    "allOf": [
        {
            "if": {"properties": {"regime": {"const": "T"}}},
            "then": {"properties": {"sampler": {"enum": ["glauber", "metropolis", "metropolis_sweep"]}}},
        },
        {
            "if": {"properties": {"regime": {"enum": ["M", "active"]}}},
            "then": {"properties": {"sampler": {"enum": ["glauber", "metropolis"]}}},
        },
        {
            "if": {"properties": {"regime": {"const": "iid"}}},
            "then": {"properties": {"sampler": {"const": "exact"}}},
        },
    ],
}


@dataclass(frozen=True)
class Queries:
    """The data of the active regime: `budget` updates, each of a uniform node in a state of one's choice."""

    size: int
    budget: int
    _point: Point

    def update(self, states: np.ndarray, rng: np.random.Generator) -> Counts:
        nodes = rng.integers(0, self.size, len(states), dtype=np.int32)
        return update_once(_model(self._point), states, nodes, rule_code(self._point["sampler"]), rng)


def draw(point: Point, sizes: list[int], rng: np.random.Generator) -> Draws:
    model = _model(point)
    if point["regime"] == "active":
        yield from (Trial(Queries(model.size, size, point)) for size in sizes)
        return
    yield from nested_counts(open_source(model, point["regime"], point["sampler"], rng), sizes)


def nested_counts(source: Trajectory | Restarts | Independent, sizes: list[int]) -> Draws:
    for more in np.diff(sizes, prepend=0).tolist():
        source.advance(more)
        yield lambda: Trial(source.counts())


def judge(answer: np.ndarray | None, point: Point) -> dict[str, bool]:
    """The answer is a matrix of couplings with the fields on its diagonal."""
    return {"success": answer is not None and signs_agree(answer, _model(point), point["alpha"], point["criterion"])}


def bounds(point: Point, target: Target | None) -> Iterator[Bound]:
    if target:
        yield weakest_edge_bound(_model(point), point["regime"], point["sampler"], target.level)


def open_source(
    model: Model, regime: str, sampler: str, rng: np.random.Generator
) -> Trajectory | Restarts | Independent:
    if regime == "iid":
        return Independent(model, rng)
    return Trajectory(model, sampler, rng) if regime == "T" else Restarts(model, sampler, rng)


def signs_agree(estimate: np.ndarray, model: Model, alpha: float, criterion: str) -> bool:
    """Symmetrise, zero what is below alpha / 2, and compare signs; `with_fields` includes the diagonal."""
    if np.shape(estimate) != model.couplings.shape:
        raise InputError(f"a method must return a {model.size} x {model.size} matrix, not shape {np.shape(estimate)}")
    symmetric = np.add(estimate, np.transpose(estimate)) / 2
    agree = np.sign(symmetric) * (np.abs(symmetric) >= alpha / 2) == np.sign(model.couplings + np.diag(model.fields))
    if criterion == "edges_only":
        np.fill_diagonal(agree, True)
    return bool(agree.all())


def _model(point: Point) -> Model:
    return published_model(point["graph"], point["alpha"], point["beta"])
