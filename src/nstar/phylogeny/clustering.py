"""Tell slow sites from fast ones by how many close pairs agree, knowing neither the tree nor the rates.

The outline is from Mossel's talk on joint work with Roch (2011); the constants, the test and the fit are ours.
"""

import math
from dataclasses import dataclass

import numpy as np

from nstar.jit import kernel
from nstar.phylogeny.alignment import HIGH, LOW, PRESENT, Alignment
from nstar.phylogeny.pairs import close_pairs

MIN_Z = 3.0
_CLIP, _TOLERANCE, _ROUNDS = 1e-9, 1e-10, 5000


@dataclass(frozen=True, eq=False)
class Classes:
    """The fit C ~ v Bin(M, agree_slow) + (1 - v) Bin(M, agree_fast), and each site's posterior of being slow."""

    slow_weight: float
    agree_slow: float
    agree_fast: float
    posterior: np.ndarray

    @property
    def slow(self) -> np.ndarray:
        return self.posterior > 0.5

    @property
    def estimated_error(self) -> float:
        """The share of sites put in the wrong class, if the fitted model is right."""
        return float(np.minimum(self.posterior, 1 - self.posterior).mean())

    @property
    def contamination(self) -> float:
        """Of the changes at the sites called slow, the share expected from fast sites that are among them."""
        fast = float(1 - self.posterior[self.slow].mean())
        strays = fast * (1 - self.agree_fast)
        return strays / (strays + (1 - fast) * (1 - self.agree_slow))


@dataclass(frozen=True, eq=False)
class Clustering:
    """At each site, `compared` (M) of the `pairs` have both states and `agreeing` (C) agree.

    With one rate `z` is about standard normal; it is NaN if the pairs cannot vary together.
    `classes` is None where no mixture is detected.
    """

    pairs: np.ndarray
    compared: np.ndarray
    agreeing: np.ndarray
    z: float
    classes: Classes | None


def cluster_sites(alignment: Alignment, pairs: np.ndarray | None = None) -> Clustering:
    """Test whether agreement is correlated across pairs, as only a shared rate can make it, and if so split the sites.

    `pairs` defaults to the sparse close pairs of the alignment's own mismatches.
    """
    pairs = close_pairs(alignment.mismatches()) if pairs is None else pairs
    first, second = alignment.planes[pairs[:, 0]], alignment.planes[pairs[:, 1]]
    both, unlike = first[:, PRESENT] & second[:, PRESENT], first ^ second
    agree = both & ~(unlike[:, LOW] | unlike[:, HIGH])
    means = np.bitwise_count(agree).sum(axis=1) / np.maximum(np.bitwise_count(both).sum(axis=1), 1)
    tallies = np.zeros((4, 64 * both.shape[1]))
    _tally(both, agree, means, tallies)
    compared, agreeing, centred, squares = tallies[:, : alignment.sites]
    products = centred**2 - squares
    spread = products.std(ddof=1) if len(pairs) > 1 and alignment.sites > 1 else 0
    z = math.sqrt(alignment.sites) * products.mean() / spread if spread > 1e-12 else math.nan
    compared, agreeing = compared.astype(np.int64), agreeing.astype(np.int64)
    return Clustering(pairs, compared, agreeing, z, fit_classes(compared, agreeing) if z >= MIN_Z else None)


def fit_classes(compared: np.ndarray, agreeing: np.ndarray) -> Classes | None:
    """EM on the histogram of (M, C), from a cut at the mean agreement. None if a class comes out empty."""
    base = compared.max() + 1
    keys, cell_of, counts = np.unique(compared * base + agreeing, return_inverse=True, return_counts=True)
    trials, hits = np.divmod(keys, base)
    posterior = (hits * compared.sum() > trials * agreeing.sum()).astype(float)
    if not posterior.any():
        return None
    weight, slow, fast = _maximise(trials, hits, counts * (trials > 0), posterior)
    classes = Classes(weight, slow, fast, posterior[cell_of])
    return classes if 0 < classes.slow.sum() < len(compared) else None


@kernel
def _tally(both: np.ndarray, agree: np.ndarray, means: np.ndarray, tallies: np.ndarray) -> None:
    """By site: M, C, and the sum and sum of squares of each pair's agreement minus its mean."""
    for word in range(both.shape[1]):
        for pair in range(len(both)):
            present, same, mean = np.int64(both[pair, word]), np.int64(agree[pair, word]), means[pair]
            for bit in range(64):
                site = np.uint64(64 * word + bit)
                compared, agreeing = np.int32(present >> bit & 1), np.int32(same >> bit & 1)
                centred = agreeing - compared * mean
                tallies[0, site] += compared
                tallies[1, site] += agreeing
                tallies[2, site] += centred
                tallies[3, site] += centred * centred


@kernel
def _maximise(
    trials: np.ndarray, hits: np.ndarray, counts: np.ndarray, posterior: np.ndarray
) -> tuple[float, float, float]:
    weight = slow = fast = 0.0
    for _ in range(_ROUNDS):
        sites = slow_sites = slow_hits = slow_trials = fast_hits = fast_trials = 0.0
        for cell in range(len(counts)):
            as_slow, as_fast = counts[cell] * posterior[cell], counts[cell] * (1 - posterior[cell])
            sites, slow_sites = sites + counts[cell], slow_sites + as_slow
            slow_hits, slow_trials = slow_hits + as_slow * hits[cell], slow_trials + as_slow * trials[cell]
            fast_hits, fast_trials = fast_hits + as_fast * hits[cell], fast_trials + as_fast * trials[cell]
        weight = slow_sites / sites
        slow = min(max(slow_hits / slow_trials, _CLIP), 1 - _CLIP)
        fast = min(max(fast_hits / fast_trials, _CLIP), 1 - _CLIP)
        prior, hit, miss = math.log(weight / (1 - weight)), math.log(slow / fast), math.log((1 - slow) / (1 - fast))
        change = 0.0
        for cell in range(len(counts)):
            updated = 1 / (1 + math.exp(-prior - hit * hits[cell] - miss * (trials[cell] - hits[cell])))
            change = max(change, abs(updated - posterior[cell]))
            posterior[cell] = updated
        if change < _TOLERANCE:
            break
    return weight, slow, fast
