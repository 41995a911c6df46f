"""Recover the centre of a Mallows model from a growing number of ballots. Use odd numbers, which leave no ties."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from nstar.bounds.bound import Bound
from nstar.measure.crossing import Target
from nstar.ranking.bounds import ballot_bounds, failure_bounds
from nstar.studies.ranking.ballots import draw_places
from nstar.studies.trial import Draws, Point, Trial

SCHEMA = {
    "properties": {
        "n": {"type": "integer", "minimum": 2, "maximum": 10000},
        "beta": {"type": "number", "minimum": 0.001, "maximum": 30},
        "batch": {"type": "integer", "minimum": 1, "maximum": 1000, "default": 20},
    }
}


def draw(point: Point, sizes: list[int], rng: np.random.Generator) -> Draws:
    """The data are places[trial, item, ballot]; an answer is one order for each trial."""
    places, centres = draw_places(point["n"], point["beta"], sizes[-1], point["batch"], rng)
    return (Trial(places[:, :, :size], centres) for size in sizes)


def judge(answer: np.ndarray | None, truth: np.ndarray) -> dict[str, np.ndarray]:
    return {"failure": np.ones(len(truth), bool) if answer is None else (answer != truth).any(axis=1)}


def bounds(point: Point, sizes: list[int], target: Target | None) -> Iterator[Bound]:
    for size in sizes:
        for bound in failure_bounds(point["n"], point["beta"], size):
            yield replace(bound, quantity="failure").at(samples=size)
    # These count whole ballots, while n_star is interpolated: `tables.odd_ballots` brings the two together.
    if target:
        yield from (
            replace(bound, quantity="ballots") for bound in ballot_bounds(point["n"], point["beta"], target.level)
        )
