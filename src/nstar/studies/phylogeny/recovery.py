"""Recover the topology of a random tree from sites that evolve at two rates."""

from functools import partial
from typing import NamedTuple, cast

import numpy as np

from nstar.phylogeny.alignment import Alignment
from nstar.phylogeny.model import Rates
from nstar.phylogeny.simulation import simulate
from nstar.phylogeny.trees import Tree, random_tree, robinson_foulds
from nstar.studies.trial import Draws, Point, Trial

SCHEMA = {
    "properties": {
        "leaves": {"type": "integer", "minimum": 4, "maximum": 10000},
        "shape": {"enum": ["yule", "balanced", "caterpillar"], "default": "yule"},
        # With long_pendants, half the leaves hang on the longest edge and every other edge is the shortest.
        "lengths": {"enum": ["uniform", "long_pendants"], "default": "uniform"},
        "shortest": {"type": "number", "exclusiveMinimum": 0, "default": 0.05},
        "longest": {"type": "number", "exclusiveMinimum": 0, "default": 0.2},
        "slow_rate": {"type": "number", "minimum": 0, "default": 0.2},
        "fast_rate": {"type": "number", "exclusiveMinimum": 0, "default": 1.8},
        "fast_weight": {"type": "number", "minimum": 0, "maximum": 1, "default": 0.5},
    }
}
# For the studies that share this model and vary less of it.
_DEFAULTS: Point = {name: rule.get("default") for name, rule in cast(Point, SCHEMA["properties"]).items()}


class Sites(NamedTuple):
    """`oracle_fast` marks the truly fast sites. Only the oracle baseline may read it."""

    alignment: Alignment
    oracle_fast: np.ndarray


def draw(point: Point, sizes: list[int], rng: np.random.Generator) -> Draws:
    tree, seed = tree_at(point, rng), int(rng.integers(2**63))

    def trial(sites: int) -> Trial:
        return Trial(Sites(*simulate(tree, sites, rates_at(point), seed)), tree)

    return (partial(trial, sites) for sites in sizes)


def judge(answer: Tree | None, truth: Tree) -> dict[str, float]:
    """With no answer, every split counts as wrong."""
    distance = robinson_foulds(answer, truth) if answer else 2 * (truth.leaves - 3)
    return {"success": distance == 0, "robinson_foulds": distance}


def tree_at(point: Point, rng: np.random.Generator) -> Tree:
    point = _DEFAULTS | point
    shortest, longest = point["shortest"], point["longest"]
    tree = random_tree(point["leaves"], point["shape"], (shortest, longest), rng)
    if point["lengths"] == "long_pendants":
        lengths = np.full(len(tree.parents), float(shortest))
        lengths[: tree.leaves // 2] = longest
        return Tree(tree.parents, lengths)
    return tree


def rates_at(point: Point) -> Rates:
    point = _DEFAULTS | point
    return Rates(point["slow_rate"], point["fast_rate"], point["fast_weight"])
