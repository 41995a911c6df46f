"""Sets of items as rows of 64-bit words."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from nstar.jit import inline


def packed(members: np.ndarray) -> np.ndarray:
    """A row of words for each row of booleans."""
    octets = np.zeros((len(members), -(-members.shape[1] // 64) * 8), np.uint8)
    octets[:, : -(-members.shape[1] // 8)] = np.packbits(members, axis=1, bitorder="little")
    return octets.view("<i8")


def unpacked(sets: np.ndarray, size: int) -> np.ndarray:
    return np.unpackbits(sets.view(np.uint8), axis=1, count=size, bitorder="little").view(bool)


@inline
def take_lowest(bits: int) -> tuple[int, int]:
    """The word without its lowest member, and that member."""
    member = trailing_zeros(bits)
    return bits ^ (1 << member), member
