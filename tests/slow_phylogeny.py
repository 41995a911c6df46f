"""DendroPy's trees as ours, and obvious versions of the fast code."""

import itertools

import dendropy
import numpy as np

from nstar.phylogeny.trees import Tree


def parse(newick, taxa=None):
    return dendropy.Tree.get(data=newick, schema="newick", rooting="force-unrooted", taxon_namespace=taxa)


def ours(theirs, names=None):
    """Leaves are numbered in the order of `names`, by default the alphabet's."""
    theirs = parse(theirs) if isinstance(theirs, str) else theirs
    theirs.collapse_basal_bifurcation()
    leaves = {leaf.taxon.label: leaf for leaf in theirs.leaf_node_iter()}
    nodes = [leaves[name] for name in names or sorted(leaves)] + list(theirs.postorder_internal_node_iter())
    return Tree([nodes.index(node.parent_node) for node in nodes[:-1]], [node.edge.length or 0 for node in nodes[:-1]])


def sparsified(distances, cap):
    near, taken, n = np.full(len(distances), np.inf), [], len(distances)
    for apart, a, b in sorted((distances[a, b], a, b) for a, b in itertools.combinations(range(n), 2)):
        if apart <= cap and near[a] > apart and near[b] > apart:
            taken.append([a, b])
            near = np.minimum(near, np.minimum(distances[a], distances[b]))
    return taken


def mixture_z(codes, pairs):
    first, second = codes[pairs[:, 0]], codes[pairs[:, 1]]
    agree = np.ma.array(first == second, mask=(first == 4) | (second == 4))
    centred = (agree - agree.mean(axis=1, keepdims=True)).filled(0)
    products = centred.sum(axis=0) ** 2 - (centred**2).sum(axis=0)
    return np.sqrt(len(products)) * products.mean() / products.std(ddof=1)
