"""How far an estimate from r Mallows ballots puts items from their true places. The ladder counts items."""

import numpy as np

from nstar.ranking.orders import dislocations
from nstar.studies.ranking.ballots import draw_places
from nstar.studies.trial import Draws, Point, Trial

SCHEMA = {
    "properties": {
        "beta": {"type": "number", "minimum": 0, "maximum": 30},
        "r": {"type": "integer", "minimum": 1, "maximum": 10000},
    }
}


def draw(point: Point, sizes: list[int], rng: np.random.Generator) -> Draws:
    return (Trial(*draw_places(items, point["beta"], point["r"], 1, rng)) for items in sizes)


def judge(answer: np.ndarray | None, truth: np.ndarray) -> dict[str, float]:
    """With no answer, the reverse of the truth is scored."""
    apart = dislocations(truth[..., ::-1] if answer is None else answer, truth)
    return {"mean_dislocation": float(apart.mean()), "largest_dislocation": float(apart.max())}
