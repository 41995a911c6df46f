"""The risk, type I plus type II error, of the test L >= 1 for the uniform prior."""

from collections.abc import Iterator

import numpy as np

from nstar.bounds.bound import RISK_SUM, Bound
from nstar.measure.mean import mean
from nstar.paths.fields import Fields
from nstar.paths.intersections import uniform_pairs
from nstar.paths.layout import lattice
from nstar.paths.responses import bayes_statistic, run_signals
from nstar.studies.paths.threshold import curve_signals
from nstar.studies.trial import Draws, Point, Row, Trial

SCHEMA = {
    "properties": {
        "n": {"type": "integer", "minimum": 2, "maximum": 8192},
        "a": {"type": "number", "minimum": 0, "maximum": 8, "default": 0},
        "fields": {"type": "integer", "minimum": 2, "maximum": 100000},
        "curve_to": {"type": "number", "exclusiveMinimum": 0, "maximum": 10},
        "curve_step": {"type": "number", "minimum": 0.01, "default": 0.1},
    },
}

_PATHS = ("uniform", "edge")


def draw(point: Point, rng: np.random.Generator) -> Draws:
    fields = Fields(lattice(point["n"], point["a"]), point["fields"], int(rng.integers(2**63)))
    yield Trial((fields, curve_signals(point)))


def estimate(data: tuple[Fields, np.ndarray]) -> np.ndarray:
    """log L on noise and with each kind of path, as [case, signal, trial]."""
    fields, signals = data
    return run_signals(fields, bayes_statistic(fields, "uniform"), _PATHS, signals, fields.count)


def summarise(answers: list[np.ndarray], point: Point) -> Iterator[Row]:
    nulls, *planted = np.concatenate(answers, axis=2)
    # E_0 min(1, L) needs no planted path, and is bounded, unlike L itself.
    scores = {"Bayes risk": np.exp(np.minimum(nulls, 0))}
    scores |= {path: 1.0 * (nulls >= 0) + (ratios < 0) for path, ratios in zip(_PATHS, planted, strict=True)}
    for name, by_signal in scores.items():
        for signal, values in zip(curve_signals(point).tolist(), by_signal, strict=True):
            label = f"errors on {name}" if name in _PATHS else name
            yield {"method": label, "quantity": RISK_SUM, "signal": signal} | mean(values)._asdict()


def bounds(point: Point) -> Iterator[Bound]:
    pairs, signals = uniform_pairs(lattice(point["n"], point["a"])), curve_signals(point)
    for signal in np.union1d(signals, np.round(np.linspace(0, point["curve_to"], 121), 10)).tolist():
        yield pairs.risk_bound(signal).at(signal=signal)
