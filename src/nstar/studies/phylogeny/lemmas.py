"""Lemmas 1 and 2: every binary tree has linearly many close pairs of leaves, and as many with disjoint paths."""

from collections.abc import Iterator

import numpy as np

from nstar.bounds.bound import Bound
from nstar.phylogeny.pairs import close_pairs, most_disjoint_pairs, pairs_within
from nstar.phylogeny.trees import SHAPES, grow
from nstar.studies.trial import Point

SCHEMA = {"properties": {"most_leaves": {"type": "integer", "minimum": 16, "maximum": 4096}}}


def bounds(point: Point, rng: np.random.Generator) -> Iterator[Bound]:
    """Distance is counted in edges. Ties are broken by the order in which the leaves were made."""
    for shape in SHAPES:
        for leaves in (2**power for power in range(4, point["most_leaves"].bit_length())):
            tree = grow(shape, leaves, rng)
            distances = tree.path_lengths()
            counts = {f"within_{cap}": pairs_within(distances, cap) for cap in (2, 3, 10)}
            counts["disjoint_within_3"] = most_disjoint_pairs(tree, 3)
            counts["sparsified_within_10"] = len(close_pairs(distances, 10))
            for quantity, count in counts.items():
                yield Bound("count", quantity, count, "exact").at(shape=shape, leaves=leaves)
