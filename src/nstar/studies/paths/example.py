"""One field with a path from the uniform prior: the best path, and the posterior of each node."""

from collections.abc import Iterator

import numpy as np

from nstar.paths.decoding import best_path, posterior
from nstar.paths.layout import Layout, lattice
from nstar.paths.walks import draw_paths
from nstar.studies.trial import Draws, Point, Row, Trial

SCHEMA = {
    "properties": {
        "n": {"type": "integer", "minimum": 2, "maximum": 256},
        "a": {"type": "number", "minimum": 0, "maximum": 8},
        "mu": {"type": "number", "exclusiveMinimum": 0, "maximum": 10},
    },
}


def draw(point: Point, rng: np.random.Generator) -> Draws:
    layout = lattice(point["n"], point["a"])
    field, path = rng.standard_normal(layout.size), draw_paths("uniform", layout, 1, rng)[0]
    field[layout.nodes(path)] += point["mu"]
    yield Trial((layout, field, point["mu"]), (field, path))


def estimate(data: tuple[Layout, np.ndarray, float]) -> tuple[np.ndarray, np.ndarray]:
    layout, field, mu = data
    return best_path(layout, field), layout.pack(posterior(layout, field, mu))


def summarise(answers: list[tuple], truths: list[tuple], point: Point) -> Iterator[Row]:
    """One row for each node (i, j) of the first replicate."""
    layout, (best, chances), (field, planted) = lattice(point["n"], point["a"]), answers[0], truths[0]
    rows, columns = layout.coordinates(np.arange(layout.size))
    for i, k, value, chance in zip(rows, columns, field, chances, strict=True):
        node = {"i": i, "j": 2 * k - i - layout.first + 1, "planted": k == planted[i], "best": k == best[i]}
        yield node | {"posterior": round(chance, 6), "quantity": "observation", "value": round(value, 4)}
