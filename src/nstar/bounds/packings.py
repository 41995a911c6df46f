"""Sets of binary words that are far apart in Hamming distance."""

from itertools import accumulate

import numpy as np

from nstar.errors import InputError

MAX_GREEDY_LENGTH = 20


def gilbert_varshamov(length: int) -> dict[int, int]:
    """For each distance h from 1 to `length`, a number of words that can be pairwise at least h apart.

    It is 2^length over the volume of a ball of radius h - 1, rounded up, as an exact integer.
    """
    if length < 1:
        raise ValueError(f"words need at least one letter, not {length}")
    shells = accumulate(range(1, length), lambda shell, radius: shell * (length - radius + 1) // radius, initial=1)
    return {distance: -(-(1 << length) // ball) for distance, ball in enumerate(accumulate(shells), start=1)}


def greedy_packing(length: int, distance: int) -> np.ndarray:
    """The words, as integers, kept by taking each in turn that is at least `distance` from those before it."""
    if not 1 <= distance <= length:
        raise ValueError(f"the distance must lie between 1 and the length {length}, not {distance}")
    if length > MAX_GREEDY_LENGTH:
        raise InputError(f"greedy packings stop at {MAX_GREEDY_LENGTH} letters; gilbert_varshamov has no limit")
    words = np.arange(1 << length)
    covered, kept = np.bitwise_count(words) < distance, words[:1]
    # The greedy set is closed under xor (it is a lexicode), so each first uncovered word doubles it.
    while not covered.all():
        word = np.argmin(covered)
        covered, kept = covered | covered[words ^ word], np.concatenate([kept, kept ^ word])
    return np.sort(kept)
