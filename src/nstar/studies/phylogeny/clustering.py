"""How well sites are sorted by rate, by the sparse statistic and by two others, and the test for a mixture."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from nstar.measure.mean import mean
from nstar.phylogeny.alignment import Alignment
from nstar.phylogeny.clustering import Clustering, cluster_sites
from nstar.phylogeny.model import Rates, agreement_law, bayes_error
from nstar.phylogeny.pairs import close_pairs
from nstar.phylogeny.simulation import simulate
from nstar.phylogeny.trees import Tree
from nstar.studies.phylogeny.recovery import rates_at, tree_at
from nstar.studies.trial import Draws, Point, Row, Trial

SCHEMA = {
    "properties": {
        "leaves": {"type": "integer", "minimum": 4, "maximum": 10000},
        "sites": {"type": "integer", "minimum": 100, "default": 4000},
        "slow_rate": {"type": "number", "minimum": 0, "default": 0.2},
        "fast_rate": {"type": "number", "exclusiveMinimum": 0, "default": 1.8},
    }
}


class Statistics(NamedTuple):
    sparse: Clustering
    matching: Clustering
    agreeing_of_all_pairs: np.ndarray


def draw(point: Point, rng: np.random.Generator) -> Draws:
    tree = tree_at(point, rng)
    alignment, fast = simulate(tree, point["sites"], rates_at(point), rng)
    yield Trial(alignment, (tree, fast))


def estimate(data: Alignment) -> Statistics:
    mismatches, codes = data.mismatches(), data.codes()
    sparse, matching = (cluster_sites(data, close_pairs(mismatches, sparse=rule)) for rule in (True, False))
    holders = np.array([(codes == state).sum(axis=0, dtype=np.int32) for state in range(4)])
    return Statistics(sparse, matching, (holders * (holders - 1) // 2).sum(axis=0))


def summarise(answers: Sequence[Statistics], truths: Sequence[tuple[Tree, np.ndarray]], point: Point) -> Iterator[Row]:
    """Means over the trees, and the first tree's histogram."""
    scores = defaultdict(list)
    for answer, truth in zip(answers, truths, strict=True):
        for key, score in _scores(answer, *truth, rates_at(point)):
            scores[key].append(score)
    for (method, quantity), values in scores.items():
        yield {"method": method, "quantity": quantity} | mean(values)._asdict()
    yield from _histograms(answers[0].sparse, *truths[0], rates_at(point))


def _scores(answer: Statistics, tree: Tree, fast: np.ndarray, rates: Rates) -> Iterator[tuple[tuple[str, str], float]]:
    for method, found in (("clustering", answer.sparse), ("matching", answer.matching)):
        yield (method, "error"), np.mean(found.classes.slow == fast if found.classes else fast)
    yield ("all pairs", "error"), _best_threshold_error(answer.agreeing_of_all_pairs, fast)
    found = answer.sparse
    disjoint = tree.paths_are_disjoint(found.pairs)
    if disjoint:
        yield ("Bayes", "error"), bayes_error(_path_lengths(found, tree), rates)
    if found.classes:
        yield ("clustering", "estimated_error"), found.classes.estimated_error
    yield ("clustering", "pairs_per_leaf"), len(found.pairs) / tree.leaves
    yield ("clustering", "disjoint"), disjoint
    yield ("clustering", "rejects_at_5_percent"), found.z > ndtri(0.95)
    yield ("clustering", "detects"), found.classes is not None


def _best_threshold_error(statistic: np.ndarray, fast: np.ndarray) -> float:
    """Of calling the sites below a threshold fast, with the threshold chosen in the light of the truth."""
    _, level = np.unique(statistic, return_inverse=True)
    gained = np.cumsum(np.bincount(level, np.where(fast, 1, -1)))
    return float(fast.sum() - max(gained.max(), 0)) / len(fast)


def _histograms(found: Clustering, tree: Tree, fast: np.ndarray, rates: Rates) -> Iterator[Row]:
    pairs = len(found.pairs)
    for name, members, rate in (("slow", ~fast, rates.slow), ("fast", fast, rates.fast)):
        shares = {"measured": np.bincount(found.agreeing[members], minlength=pairs + 1) / max(members.sum(), 1)}
        if tree.paths_are_disjoint(found.pairs):
            shares["exact"] = agreement_law(_path_lengths(found, tree), rate)
        for side, law in shares.items():
            labels = {"method": f"{name} sites", "quantity": "share_of_sites", "side": side, "pairs": pairs}
            yield from (labels | {"agreeing": count, "value": share} for count, share in enumerate(law))


def _path_lengths(found: Clustering, tree: Tree) -> np.ndarray:
    return tree.path_lengths()[tuple(found.pairs.T)]
