"""The optimal test on the ensembles behind Theorems 1 and 2, beside their bounds. Both a study and a method.

The test is an oracle: it knows the first model and the set of alternatives.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nstar.bounds.bound import RISK_SUM, Bound
from nstar.bounds.scores import optimal_scores
from nstar.ising.change.ensembles import RISK, Ensemble, cliques, matching
from nstar.ising.change.optimal import null_log_ratios
from nstar.ising.change.pair_learning import matching_risk, matching_samples
from nstar.ising.change.theorems import structure_learning, theorem1, theorem2
from nstar.measure.crossing import Target
from nstar.studies.trial import Draws, Point, Trial

SCHEMA = {
    "properties": {
        "ensemble": {"enum": ["matching", "block", "scattered"]},
        "nodes": {"type": "integer", "minimum": 2},
        "degree": {"type": "integer", "minimum": 1, "default": 1},
        "changes": {"type": "integer", "minimum": 1},
        "weight": {"type": "number", "exclusiveMinimum": 0},
    }
}

TRIALS_PER_REPLICATE = 100
LEARN_AND_COMPARE = "learn and compare"


class NullTrials(NamedTuple):
    """A batch of data sets of n samples, by their seed. Sizes are not nested: tallies of counts cannot grow."""

    ensemble: Ensemble
    n: int
    seed: int


def draw(point: Point, sizes: list[int], rng: np.random.Generator) -> Draws:
    ensemble = _ensemble(point)
    for n, seed in zip(sizes, rng.integers(2**63, size=len(sizes)).tolist(), strict=True):
        yield Trial(NullTrials(ensemble, n, seed))


def estimate(data: NullTrials, rng: np.random.Generator) -> np.ndarray:
    """Marks each trial as an error with probability min(1, L).

    On cold cliques L is constant but for rare leaps, so a plain mean that met none would claim to be exact.
    """
    chances = optimal_scores(null_log_ratios(data.ensemble, data.n, TRIALS_PER_REPLICATE, data.seed))[RISK_SUM]
    return rng.random(len(chances)) < chances


def judge(answer: np.ndarray | None) -> dict[str, np.ndarray]:
    """A test that fails can only guess."""
    return {RISK_SUM: np.ones(TRIALS_PER_REPLICATE, bool) if answer is None else answer}


def bounds(point: Point, sizes: list[int] | None, target: Target | None) -> Iterator[Bound]:
    if target == Target(RISK, RISK_SUM, rising=False):
        yield from _sample_bounds(point)
    elif sizes and not target:
        ensemble = _ensemble(point)
        yield from (ensemble.least_risk(n).at(samples=n) for n in sizes)
        if point["ensemble"] == "matching":
            risks = matching_risk(point["nodes"], point["changes"], point["weight"], sizes)
            for n, risk in zip(sizes, risks, strict=True):
                yield Bound(LEARN_AND_COMPARE, RISK_SUM, risk, "exact").at(samples=n)


def _sample_bounds(point: Point) -> Iterator[Bound]:
    nodes, degree, changes, weight = (point[name] for name in ("nodes", "degree", "changes", "weight"))
    ensemble = _ensemble(point)
    yield ensemble.second_moment_samples()
    if point["ensemble"] == "matching":
        yield ensemble.closed_form_samples()
        yield theorem1(nodes, changes, weight)
        yield Bound(LEARN_AND_COMPARE, "n_star", matching_samples(nodes, changes, weight), "exact")
    else:
        yield ensemble.total_variation_samples()
        yield theorem2(nodes, degree, changes, weight)
        yield structure_learning(nodes, degree, weight, weight)


def _ensemble(point: Point) -> Ensemble:
    if point["ensemble"] == "matching":
        return matching(point["nodes"], point["changes"], point["weight"])
    return cliques(point["nodes"], point["degree"], point["changes"], point["weight"], point["ensemble"])
