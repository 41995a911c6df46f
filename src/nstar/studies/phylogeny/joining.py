"""Neighbour joining on all sites, on those that clustering calls slow, or on the truly slow ones (the oracle)."""

from nstar.phylogeny.clustering import cluster_sites
from nstar.phylogeny.joining import corrected_distances, neighbour_joining
from nstar.phylogeny.trees import Tree
from nstar.studies.phylogeny.recovery import Sites

OPTIONS = {
    "properties": {
        "keep": {"enum": ["all", "clustered", "oracle"]},
        "correction": {"enum": ["one_rate", "gamma"], "default": "one_rate"},
    }
}


def estimate(data: Sites, keep: str, correction: str) -> Tree:
    """Where clustering detects no mixture, it keeps all sites."""
    kept = ~data.oracle_fast if keep == "oracle" else None
    if keep == "clustered" and (classes := cluster_sites(data.alignment).classes):
        kept = classes.slow
    sites = data.alignment.sites if kept is None else int(kept.sum())
    return neighbour_joining(corrected_distances(data.alignment.mismatches(kept), sites, correction == "gamma"))
