"""The default of `nstar tree`: the slow sites only where the evidence supports them."""

import warnings

from nstar.phylogeny.inference import infer_tree
from nstar.phylogeny.trees import Tree
from nstar.studies.phylogeny.recovery import Sites


def estimate(data: Sites) -> Tree:
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return infer_tree(data.alignment).tree
