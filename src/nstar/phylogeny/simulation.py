"""Jukes-Cantor sites with two rates, 64 at a time."""

import numpy as np

from nstar.bits import Seed, new_stream, next_bits
from nstar.errors import InputError
from nstar.jit import inline, kernel
from nstar.phylogeny.alignment import HIGH, LOW, PRESENT, Alignment, pack, unpack
from nstar.phylogeny.model import Rates, theta
from nstar.phylogeny.trees import Tree

# Probabilities are whole multiples of 2**-_DIGITS.
_DIGITS = 53


def simulate(tree: Tree, sites: int, rates: Rates, rng: Seed = None) -> tuple[Alignment, np.ndarray]:
    """Independent sites, and which of them are fast. With one seed, a shorter alignment begins a longer one."""
    if sites < 1 or not (tree.lengths >= 0).all():
        raise InputError("simulation needs at least one site, and edge lengths that are not negative")
    present = pack(np.ones(sites, dtype=bool))
    planes, fast = np.zeros((tree.leaves, 3, len(present)), dtype=np.uint64), np.zeros_like(present)
    redraw = _digits(1 - np.column_stack([theta(tree.lengths, rates.slow), theta(tree.lengths, rates.fast)]))
    states = np.zeros((len(tree.parents) + 1, 2), dtype=np.uint64)
    stream = new_stream(np.random.default_rng(rng))
    _evolve(tree.parents, redraw, _digits(rates.fast_weight), stream, states, planes, fast)
    planes[:, PRESENT] = present
    planes[:, :, -1] &= present[-1]
    return Alignment(planes, sites), unpack(fast, sites)


def _digits(probability: np.ndarray | float) -> np.ndarray:
    """The binary digits, at the top of a word."""
    whole = np.minimum(np.round(np.multiply(probability, 2.0**_DIGITS)), 2**_DIGITS - 1)
    return whole.astype(np.uint64) << np.uint64(64 - _DIGITS)


@inline
def _coins(stream: np.uint64, if_slow: np.uint64, if_fast: np.uint64, fast: np.uint64) -> tuple[np.uint64, np.uint64]:
    """64 coins, each with its site's probability.

    Each compares a uniform number with that probability, digit by digit, until they differ. One random
    word is the next digit of all 64, so about seven words settle them.
    """
    heads, undecided = np.uint64(0), ~np.uint64(0)
    while undecided:
        # A fixed run of digits costs less than the mispredicted branches that it saves.
        for _ in range(8):
            stream, bits = next_bits(stream)
            digit = (np.uint64(np.int64(if_slow) >> 63) & ~fast) | (np.uint64(np.int64(if_fast) >> 63) & fast)
            heads |= undecided & bits & digit
            undecided &= ~bits
            if_slow, if_fast = if_slow << np.uint64(1), if_fast << np.uint64(1)
    return stream, heads


@kernel
def _evolve(
    parents: np.ndarray,
    redraw: np.ndarray,
    fast_weight: np.uint64,
    stream: np.uint64,
    states: np.ndarray,
    planes: np.ndarray,
    fast: np.ndarray,
) -> None:
    root = len(parents)
    for word in range(len(fast)):
        stream, is_fast = _coins(stream, fast_weight, fast_weight, np.uint64(0))
        fast[word] = is_fast
        for plane in (LOW, HIGH):
            stream, bits = next_bits(stream)
            states[root, plane] = bits
        for node in range(root - 1, -1, -1):
            stream, afresh = _coins(stream, redraw[node, 0], redraw[node, 1], is_fast)
            for plane in range(2):
                stream, bits = next_bits(stream)
                states[node, plane] = states[parents[node], plane] ^ (bits & afresh)
                if node < len(planes):
                    planes[node, plane, word] = states[node, plane]
