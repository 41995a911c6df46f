"""Sets of items as rows of 64-bit words."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from nstar.jit import inline, kernel


@kernel
def majorities(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From wins or margins: the set that each item beats, and the set that beats it."""
    size, words = len(table), (len(table) + 63) // 64
    beats, beaten_by = np.zeros((size, words), np.int64), np.zeros((size, words), np.int64)
    # In strips, so that the transposed reads stay in the cache.
    for word in range(words):
        for a in range(size):
            won = lost = 0
            for b in range(64 * word, min(64 * word + 64, size)):
                won |= int(table[a, b] > table[b, a]) << (b & 63)
                lost |= int(table[a, b] < table[b, a]) << (b & 63)
            beats[a, word], beaten_by[a, word] = won, lost
    return beats, beaten_by


def unpacked(sets: np.ndarray, size: int) -> np.ndarray:
    return np.unpackbits(sets.view(np.uint8), axis=1, count=size, bitorder="little").view(bool)


@inline
def take_lowest(bits: int) -> tuple[int, int]:
    """The word without its lowest member, and that member."""
    member = trailing_zeros(bits)
    return bits ^ (1 << member), member
