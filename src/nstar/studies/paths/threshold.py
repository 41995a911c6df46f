"""The signal at which a test of a planted path reaches its power, on the lattice with n rows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from nstar.bounds.bound import Bound
from nstar.measure.mean import mean
from nstar.paths import average, quadratic
from nstar.paths.calibration import Polynomials, Response
from nstar.paths.families import FAMILIES
from nstar.paths.fields import Fields
from nstar.paths.intersections import CRITICAL_SIGNAL, Environments, uniform_pairs
from nstar.paths.layout import Layout, lattice
from nstar.paths.walks import hm_chances, named_path
from nstar.studies.trial import Draws, Point, Row, Trial

SCHEMA = {
    "properties": {
        "n": {"type": "integer", "minimum": 8, "maximum": 8192},
        "a": {"type": "number", "minimum": 0, "maximum": 8, "default": 0},
        "family": {"enum": ["gaussian", "bernoulli", "poisson", "exponential"], "default": "gaussian"},
        "fields": {"type": "integer", "minimum": 40, "maximum": 100000},
        "alpha": {"type": "number", "exclusiveMinimum": 0, "maximum": 0.25, "default": 0.05},
        "goal": {"type": "number", "minimum": 0.5, "exclusiveMaximum": 1, "default": 0.95},
        "curve_to": {"type": "number", "minimum": 0, "maximum": 10, "default": 0},
        "curve_step": {"type": "number", "minimum": 0.01, "default": 0.1},
        "environments": {"type": "integer", "minimum": 0, "maximum": 10000, "default": 0},
    },
}

# Responses by path, under the method's own name (None) or under the name of each statistic that it gives.
Answer = dict[str | None, dict[str, Response]]


@dataclass(frozen=True)
class Task:
    """Find where the power at level `alpha` reaches `goal`, and give the power at `signals` too."""

    fields: Fields
    alpha: float
    goal: float
    signals: np.ndarray


def draw(point: Point, rng: np.random.Generator) -> Draws:
    fields = Fields(lattice(point["n"], point["a"]), point["fields"], int(rng.integers(2**63)), point["family"])
    yield Trial(Task(fields, point["alpha"], point["goal"], curve_signals(point)))


def summarise(answers: list[Answer | None], point: Point, rng: np.random.Generator) -> Iterator[Row]:
    for answer in answers:
        if answer is None:
            yield {"quantity": CRITICAL_SIGNAL}
        for name, responses in (answer or {}).items():
            label = {"method": name} if name else {}
            yield label | {"quantity": "size"} | mean(next(iter(responses.values())).false_alarms())._asdict()
            for path, response in responses.items():
                yield from (label | {"path": path} | row for row in _rows(response, point, rng))


def bounds(point: Point, rng: np.random.Generator) -> Iterator[Bound]:
    layout, alpha, goal = lattice(point["n"], point["a"]), point["alpha"], point["goal"]
    yield uniform_pairs(layout).signal_bound(alpha, goal).at(path="uniform")
    if point["environments"]:
        # A bound for the known start holds for every a.
        chances = hm_chances(point["n"], 2 * point["environments"], rng)
        yield Environments(chances.reshape(point["environments"], 2, -1)).signal_bound(alpha, goal).at(path="hm")
    if point["family"] == "gaussian":
        yield Bound("WAS", CRITICAL_SIGNAL, average.critical_signal(layout, alpha, goal), "exact")
        for signal in np.linspace(0, point["curve_to"], 51).tolist() if point["curve_to"] else []:
            yield Bound("WAS", "power", average.power(layout, signal, alpha), "exact").at(signal=signal)
        yield from _moments(layout, alpha, goal)


def curve_signals(point: Point) -> np.ndarray:
    signals = np.round(point["curve_step"] * np.arange(1, point["curve_to"] / point["curve_step"] + 1e-6), 10)
    return signals[signals < FAMILIES[point.get("family", "gaussian")].strongest]


def critical_row(response: Response, goal: float, rng: np.random.Generator) -> Row:
    found = response.critical_signal(goal, rng)
    return {"quantity": CRITICAL_SIGNAL, **found._asdict(), "censored": math.isnan(found.value)}


def _rows(response: Response, point: Point, rng: np.random.Generator) -> Iterator[Row]:
    yield critical_row(response, point["goal"], rng)
    if point["curve_to"]:
        yield {"quantity": "power", "signal": 0.0} | mean(response.false_alarms())._asdict()
    for signal in curve_signals(point).tolist():
        yield {"quantity": "power", "signal": signal} | mean(response.rejections(signal))._asdict()
    if isinstance(response, Polynomials):
        for signal in (0.0, 1.0):
            values = response.values(signal)
            yield {"quantity": "mean", "signal": signal} | mean(values)._asdict()
            yield {"quantity": "variance", "signal": signal} | mean((values - values.mean()) ** 2)._asdict()


def _moments(layout: Layout, alpha: float, goal: float) -> Iterator[Bound]:
    """Of the statistics scaled to null variance 1, at signal 1 on the zigzag. Q is for an unknown start."""
    at = {"signal": 1.0, "path": "zigzag"}
    yield Bound("WAS", "mean", math.sqrt(average.variance(layout)), "exact").at(**at)
    yield Bound("WAS", "variance", 1.0, "exact").at(**at)
    if layout.first > 1:
        form = quadratic.Quadratic(layout)
        added = form.added_variance(layout.nodes(named_path("zigzag", layout)))
        yield Bound("Q", "mean", quadratic.unit_mean(layout.rows) / math.sqrt(form.null_variance), "exact").at(**at)
        yield Bound("Q", "variance", 1 + added / form.null_variance, "exact").at(**at)
        signal = quadratic.normal_critical_signal(layout, added, alpha, goal)
        yield Bound("Q if normal", CRITICAL_SIGNAL, signal, "exact").at(path="zigzag")
