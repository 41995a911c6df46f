"""A tree from an alignment: from its slow sites where the evidence supports that, and otherwise from all."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nstar.errors import InputError
from nstar.phylogeny.alignment import Alignment
from nstar.phylogeny.clustering import MIN_Z, Clustering, cluster_sites
from nstar.phylogeny.joining import corrected_distances, neighbour_joining, saturated_pairs
from nstar.phylogeny.pairs import CAP, close_pairs
from nstar.phylogeny.trees import Tree

MIN_SEQUENCES, MAX_SEQUENCES = 4, 10_000
MAX_ERROR, MAX_CONTAMINATION = 0.05, 1 / 3
# The share of the inner edges that dropping the fast sites may leave without a substitution.
MAX_LOST = 0.02


@dataclass(frozen=True, eq=False)
class Joined:
    """The neighbour-joining tree of some sites, with negative lengths set to 0."""

    tree: Tree
    sites: int
    saturated_pairs: int

    @property
    def unresolved_edges(self) -> int:
        """Inner edges that carry less than half a substitution, over all the sites."""
        return int((self.tree.lengths[self.tree.leaves :] * self.sites < 0.5).sum())


@dataclass(frozen=True, eq=False)
class Inference:
    """`chosen` is the tree of the sites named by `used`, "slow" or "all", and `reason` says why.

    `clustering` covers `columns`: the sites at which at least two sequences have a state.
    """

    chosen: Joined
    used: str
    reason: str
    clustering: Clustering
    columns: np.ndarray

    @property
    def tree(self) -> Tree:
        return self.chosen.tree

    @property
    def fast_sites(self) -> np.ndarray:
        """From 0; none if no mixture was detected."""
        classes = self.clustering.classes
        return self.columns[~classes.slow] if classes else self.columns[:0]


def infer_tree(
    alignment: Alignment, names: Sequence[str] | None = None, sites: str = "auto", cap: float = CAP
) -> Inference:
    """Cluster the sites by rate, and join neighbours on Jukes-Cantor distances.

    `sites` is "all", "slow", or "auto": the slow sites if a mixture is detected, the split is estimated to
    misplace at most 5% of the sites and a third of the slow ones' changes, and they resolve the tree about
    as well as all sites do. Close pairs differ at no more than `cap` of their sites. `names` serve in messages.
    """
    if sites not in ("auto", "slow", "all") or not 0 < cap <= 0.75:
        raise InputError("sites is auto, slow or all, and the cap lies above 0 and at most at 0.75")
    if not MIN_SEQUENCES <= len(alignment) <= MAX_SEQUENCES:
        raise InputError(f"a tree needs {MIN_SEQUENCES} to {MAX_SEQUENCES} sequences, not {len(alignment)}")
    names = names or [f"sequence {row + 1}" for row in range(len(alignment))]
    columns = alignment.comparable_sites()
    if len(columns) < alignment.sites:
        alignment = Alignment.from_codes(alignment.codes()[:, columns])
    mismatches = alignment.mismatches()
    _require_overlap(mismatches, names, "site")
    clustering = cluster_sites(alignment, close_pairs(mismatches, cap))
    chosen, used, reason = _choose(alignment, _join(mismatches, alignment.sites), clustering, sites, names)
    found = Inference(chosen, used, reason, clustering, columns)
    _warn(found, identical=int((mismatches[tuple(clustering.pairs.T)] == 0).sum()))
    return found


def _choose(
    alignment: Alignment, plain: Joined, clustering: Clustering, sites: str, names: Sequence[str]
) -> tuple[Joined, str, str]:
    classes = clustering.classes
    if sites == "all":
        return plain, "all", "you asked for all sites"
    if classes is None:
        if sites == "slow":
            raise InputError(f"there are no slow sites to use: {_no_mixture(clustering)}")
        return plain, "all", _no_mixture(clustering)
    error = f"the estimated error of the split into slow and fast sites is {classes.estimated_error:.2%}"
    if sites == "auto" and classes.estimated_error > MAX_ERROR:
        return plain, "all", f"{error}, above {MAX_ERROR:.0%}, and a poor split can give a worse tree than none"
    if sites == "auto" and classes.contamination > MAX_CONTAMINATION:
        strays = f"misplaced fast sites would supply {classes.contamination:.0%} of the changes at the slow ones"
        return plain, "all", f"{error}, but {strays}"
    mismatches = alignment.mismatches(classes.slow)
    if sites == "auto" and np.isnan(mismatches).any():
        return plain, "all", "some sequences have no slow site in common"
    _require_overlap(mismatches, names, "slow site")
    slow = _join(mismatches, int(classes.slow.sum()))
    if sites == "slow":
        return slow, "slow", "you asked for the slow sites"
    # Nearly constant sites are easy to tell from the rest, and say next to nothing about the tree.
    if slow.unresolved_edges - plain.unresolved_edges > MAX_LOST * (len(alignment) - 3):
        lost = f"{slow.unresolved_edges} inner edges without a substitution, against {plain.unresolved_edges}"
        return plain, "all", f"the slow sites change too little: they leave {lost}"
    return slow, "slow", f"the rates are mixed, {error}, and the slow sites resolve the tree"


def _no_mixture(clustering: Clustering) -> str:
    if len(clustering.pairs) < 2:
        cause = "the test needs two close pairs of sequences"
    elif np.isnan(clustering.z):
        cause = "the close pairs differ too little to test"
    else:
        cause = f"z is below {MIN_Z:g}" if clustering.z < MIN_Z else "the sites do not fall into two classes"
    return f"no rate mixture detected ({cause})"


def _join(mismatches: np.ndarray, sites: int) -> Joined:
    tree = neighbour_joining(corrected_distances(mismatches, sites))
    lengths = np.where(tree.lengths > 1e-12, tree.lengths, 0)
    return Joined(Tree(tree.parents, lengths), sites, saturated_pairs(mismatches, sites))


def _require_overlap(mismatches: np.ndarray, names: Sequence[str], kind: str) -> None:
    apart = np.isnan(mismatches)
    if apart.any():
        worst = int(apart.sum(axis=1).argmax())
        pair = f"{names[worst]!r} and {names[int(apart[worst].argmax())]!r}"
        raise InputError(f"{pair} have no {kind} at which both have A, C, G or T: remove {names[worst]!r}")


def _warn(found: Inference, identical: int) -> None:
    classes, chosen, pairs = found.clustering.classes, found.chosen, len(found.clustering.pairs)
    notes = []
    if classes and classes.estimated_error > MAX_ERROR:
        notes.append(f"an estimated {classes.estimated_error:.1%} of the sites are in the wrong class of rate")
    if classes and found.used == "all":
        notes.append("the rates are mixed, and distances from all sites can then favour a wrong tree")
    if 2 * identical > pairs:
        notes.append(f"{identical} of the {pairs} close pairs are identical and say nothing of rates: remove copies")
    if chosen.saturated_pairs:
        notes.append(f"{chosen.saturated_pairs} pairs are too far apart to measure, so their distances were capped")
    if chosen.unresolved_edges:
        edges = f"{chosen.unresolved_edges} of the {chosen.tree.leaves - 3} inner edges"
        notes.append(f"{edges} carry less than half a substitution, so their splits are arbitrary")
    for note in notes:
        warnings.warn(note, stacklevel=3)
