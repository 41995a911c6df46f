"""One clique loses one edge: detect that, or locate the edge, from n samples before and n after.

The data are pairs of data sets, and an answer marks the changed edges of each pair.
"""

from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np

from nstar.bounds.bound import RISK_SUM, Bound
from nstar.bounds.reductions import least_samples
from nstar.bounds.scores import rejection_scores
from nstar.bounds.two_point import coins
from nstar.ising.change.units import Clique
from nstar.ising.counts import Counts
from nstar.ising.exact import Independent
from nstar.ising.model import Model
from nstar.measure.crossing import Target
from nstar.studies.trial import Draws, Point, Trial

SCHEMA = {
    "properties": {
        "task": {"enum": ["detect", "locate"]},
        "degree": {"type": "integer", "minimum": 2, "maximum": 19},
        "weight": {"type": "number", "exclusiveMinimum": 0, "maximum": 10},
    }
}


def draw(point: Point, sizes: list[int], rng: np.random.Generator) -> Draws:
    """To detect, a second pair has no change."""
    intact, holed = _models(point["degree"], point["weight"])
    models = [holed, intact] if point["task"] == "locate" else [holed, intact, intact]
    for n, seed in zip(sizes, rng.integers(2**63, size=len(sizes)).tolist(), strict=True):
        yield partial(_pairs, models, n, seed)


def judge(answer: list[np.ndarray] | None, point: Point) -> dict[str, bool] | dict[str, np.ndarray]:
    if point["task"] == "locate":
        return {"success": answer is not None and np.argwhere(np.triu(answer[0])).tolist() == [[0, 1]]}
    return rejection_scores(True, False) if answer is None else rejection_scores(answer[1].any(), answer[0].any())


def bounds(point: Point, target: Target | None) -> Iterator[Bound]:
    """Told both models, the best test counts the samples in which the edge's ends disagree."""
    if target and target.measure == RISK_SUM:
        clique = Clique(point["degree"], 2, point["weight"])
        risk = partial(coins, clique.law(False)[1], clique.law(True)[1])
        yield least_samples(risk, risk_sum=target.level).named("optimal test", "lower")


def _pairs(models: list[Model], n: int, seed: int) -> Trial:
    rng = np.random.default_rng(seed)
    groups: list[Counts] = [Independent(model, rng).advance(n).counts() for model in models]
    return Trial([(groups[1], other) for other in groups[::2]])


@lru_cache(maxsize=1)
def _models(degree: int, weight: float) -> tuple[Model, Model]:
    clique = Clique(degree, 2, weight)
    return Model(clique.couplings(False)), Model(clique.couplings(True))
