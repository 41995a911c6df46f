"""Trees as Newick text."""

from collections import defaultdict
from collections.abc import Sequence

from dendropy.dataio.nexusprocessing import escape_nexus_token

from nstar.phylogeny.trees import Tree

# DendroPy's tree writer leaves = { } " and backslashes bare, and its own reader then fails on them.
_NEEDS_QUOTES = r"[^\w.|/+-]"


def to_newick(tree: Tree, names: Sequence[str]) -> str:
    """Names are quoted wherever a reader would otherwise change them."""
    labels = [
        escape_nexus_token(name, preserve_spaces=True, protect_regex=_NEEDS_QUOTES)
        for _, name in zip(range(tree.leaves), names, strict=True)
    ]
    children: dict[int, list[str]] = defaultdict(list)
    for node, (parent, length) in enumerate(zip(tree.parents.tolist(), tree.lengths.tolist(), strict=True)):
        text = labels[node] if node < tree.leaves else f"({','.join(children.pop(node))})"
        children[parent].append(f"{text}:{length:.8g}")
    return f"({','.join(children[len(tree.parents)])});"
