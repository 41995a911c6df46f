"""Trees from alignments whose sites evolve at a mixture of rates."""

from nstar.phylogeny.alignment import Alignment
from nstar.phylogeny.clustering import Clustering, cluster_sites
from nstar.phylogeny.inference import Inference, infer_tree
from nstar.phylogeny.joining import neighbour_joining
from nstar.phylogeny.model import Rates
from nstar.phylogeny.newick import to_newick
from nstar.phylogeny.simulation import simulate
from nstar.phylogeny.trees import Tree, random_tree, robinson_foulds

__all__ = [
    "Alignment",
    "Clustering",
    "Inference",
    "Rates",
    "Tree",
    "cluster_sites",
    "infer_tree",
    "neighbour_joining",
    "random_tree",
    "robinson_foulds",
    "simulate",
    "to_newick",
]
