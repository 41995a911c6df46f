"""The authors' own rule for m*, and the success rate at which it stops. Our target is set to that rate."""

from collections.abc import Callable
from functools import partial

import numpy as np

from nstar.studies.dynamics import nodewise
from nstar.studies.dynamics.models import published_model
from nstar.studies.dynamics.recovery import open_source, signs_agree
from nstar.studies.trial import Draws, Point, Trial

SCHEMA = {
    "properties": {
        "graph": {"enum": ["regular3_ferro", "regular3_spin_glass", "regular3_impurity"]},
        "beta": {"type": "number", "minimum": 0.5, "maximum": 3},
        "loss": {"enum": ["rise", "rple"]},
        "c": {"type": "number", "minimum": 0.05, "maximum": 2},
    }
}

_ALPHA, _START, _STREAK, _CHECKS = 0.4, 1000, 45, 100


def draw(point: Point, rng: np.random.Generator) -> Draws:
    yield Trial(partial(_fresh_trial, point, rng))


def estimate(data: Callable[[int], bool]) -> float:
    """The success rate of fresh trials at the size where the rule stops."""
    size = streak_search(data)
    return float(np.mean([data(size) for _ in range(_CHECKS)]))


def judge(answer: float | None) -> dict[str, float]:
    return {"success_at_stop": answer or 0.0}


def streak_search(succeeds: Callable[[int], bool], size: int = _START) -> int:
    """Each failure raises the size by 5%, rounded down to a multiple of 50; 45 successes in a row stop it."""
    streak = 0
    while streak < _STREAK:
        size, streak = (size, streak + 1) if succeeds(size) else (size * 105 // 100 // 50 * 50, 0)
    return size


def _fresh_trial(point: Point, rng: np.random.Generator, size: int) -> bool:
    model = published_model(point["graph"], _ALPHA, point["beta"])
    counts = open_source(model, "M", "metropolis", rng).advance(size).counts()
    return signs_agree(nodewise.estimate(counts, point["loss"], point["c"]), model, _ALPHA, "with_fields")
