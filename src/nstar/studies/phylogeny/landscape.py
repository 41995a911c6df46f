"""The five-taxon landscape of a mixture of two trees, and of one tree as a control, with exact mixing times."""

from collections.abc import Iterator

import numpy as np

from nstar.bounds.bound import Bound
from nstar.phylogeny import five_taxa
from nstar.phylogeny.five_taxa import NEIGHBOURS, T1, T2, TOPOLOGIES
from nstar.studies.trial import Point

SCHEMA = {
    "properties": {
        "inner": {"type": "number", "exclusiveMinimum": 0, "default": 0.1},
        "pendant": {"type": "number", "exclusiveMinimum": 0, "default": 0.01},
    }
}


def bounds(point: Point, sizes: list[int]) -> Iterator[Bound]:
    for data, sources in (("mixture", [T1, T2]), ("one tree", [T1])):
        ell = five_taxa.landscape(five_taxa.mixture_law(sources, point["inner"], point["pendant"]))
        peaks = five_taxa.local_maxima(ell)
        for topology, value, near in zip(TOPOLOGIES, ell, NEIGHBOURS, strict=True):
            neighbours = " ".join(np.array(TOPOLOGIES)[near])
            yield Bound(data, "ell", round(value, 8), "exact").at(
                topology=topology, neighbours=neighbours, local_maximum=topology in peaks
            )
        for sites in sizes:
            yield Bound(data, "relaxation_time", five_taxa.relaxation_time(ell, sites), "exact").at(samples=sites)
        if data == "mixture":
            yield Bound(data, "barrier", five_taxa.barrier(ell), "exact")
            for sites in sizes:
                yield Bound(data, "hitting_time", five_taxa.hitting_time(ell, sites), "exact").at(samples=sites)
