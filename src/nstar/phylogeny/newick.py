"""Trees as Newick text."""

from collections.abc import Sequence

import dendropy

from nstar.phylogeny.trees import Tree


def to_newick(tree: Tree, names: Sequence[str]) -> str:
    """Names are quoted wherever a reader would otherwise change them."""
    taxa = [dendropy.Taxon(name) for _, name in zip(range(tree.leaves), names, strict=True)]
    nodes = [dendropy.Node(taxon=taxon) for taxon in taxa] + [dendropy.Node() for _ in range(tree.leaves - 2)]
    for node, parent, length in zip(nodes, tree.parents, tree.lengths.tolist(), strict=False):
        node.edge.length = float(f"{length:.8g}")
        nodes[parent].add_child(node)
    whole = dendropy.Tree(seed_node=nodes[-1], taxon_namespace=dendropy.TaxonNamespace(taxa, is_case_sensitive=True))
    return whole.as_string("newick", preserve_spaces=True, suppress_rooting=True).strip()
