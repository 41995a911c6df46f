"""Metropolis-Hastings over five-taxon trees and their edge lengths."""

import math

import numpy as np

from nstar.bits import new_stream, next_index, next_uniform
from nstar.jit import kernel
from nstar.phylogeny.five_taxa import MIDDLE, PATTERNS, T1, T2, TOPOLOGIES, parents_of
from nstar.phylogeny.likelihood import prune, workspace

_PRIOR_MEAN, _FIRST_LENGTH = 0.1, 0.05


def run_chain(counts: np.ndarray, start: str, steps: int, rng: np.random.Generator) -> np.ndarray:
    """The topology after each step, as an index of TOPOLOGIES, given the count of each class of PATTERNS.

    The prior is uniform on topologies and exponential on lengths. Half the proposals swap the middle leaf
    with another, each keeping its length; the rest multiply one length by exp(h), with h uniform on [-1, 1].
    """
    # The kernel records the leaves' parents in base 3; the two cherries may hang either way round.
    index_of = np.zeros(3**5, dtype=np.int8)
    for index, name in enumerate(TOPOLOGIES):
        for written in (name, name[::-1]):
            index_of[(parents_of(written)[:5] - 5) @ 3 ** np.arange(4, -1, -1)] = index
    visited, lengths = np.zeros(steps, dtype=np.uint8), np.full(7, _FIRST_LENGTH)
    weights = np.array(counts, dtype=float)
    _run(weights, parents_of(start), lengths, np.zeros(7), workspace(PATTERNS), new_stream(rng), visited)
    return index_of[visited]


def switches(trace: np.ndarray) -> int:
    """Visits to T1 when the last of the two visited was T2, and the reverse."""
    return int(np.count_nonzero(np.diff(trace[np.isin(trace, [TOPOLOGIES.index(T1), TOPOLOGIES.index(T2)])])))


@kernel
def _log_posterior(
    counts: np.ndarray, parents: np.ndarray, lengths: np.ndarray, thetas: np.ndarray, partial: np.ndarray
) -> float:
    """As a density of the lengths' logarithms, in which the proposals are symmetric."""
    total = 0.0
    for edge in range(7):
        thetas[edge] = math.exp(-4 / 3 * lengths[edge])
        total += math.log(lengths[edge]) - lengths[edge] / _PRIOR_MEAN
    prune(parents, thetas, partial)
    for pattern in range(len(counts)):
        if counts[pattern]:
            total += counts[pattern] * math.log(partial[-1, 0, pattern])
    return total


@kernel
def _run(
    counts: np.ndarray,
    parents: np.ndarray,
    lengths: np.ndarray,
    thetas: np.ndarray,
    partial: np.ndarray,
    stream: np.uint64,
    visited: np.ndarray,
) -> None:
    current, middle = _log_posterior(counts, parents, lengths, thetas, partial), 0
    while parents[middle] != MIDDLE:
        middle += 1
    for step in range(len(visited)):
        stream, move = next_index(stream, 56)
        stream, stretch = next_uniform(stream)
        stream, chance = next_uniform(stream)
        edge, other = move % 7, middle
        before = lengths[edge]
        if move < 28:
            other = (middle + 1 + move // 7) % 5
        else:
            lengths[edge] *= math.exp(2 * stretch - 1)
        parents[middle], parents[other] = parents[other], parents[middle]
        proposed = _log_posterior(counts, parents, lengths, thetas, partial)
        if math.log(chance) < proposed - current:
            current, middle = proposed, other
        else:
            lengths[edge] = before
            parents[middle], parents[other] = parents[other], parents[middle]
        code = 0
        for leaf in range(5):
            code = 3 * code + parents[leaf] - 5
        visited[step] = code
