"""Aligned DNA, 64 sites to a word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import int64, uint64
from numba.extending import intrinsic

from nstar.errors import InputError
from nstar.jit import kernel

LOW, HIGH, PRESENT = range(3)
MISSING = 4

_CODES = np.full(256, MISSING, dtype=np.uint8)
_CODES[list(b"ACGTUacgtu")] = [0, 1, 2, 3, 3] * 2
_LETTERS = bytes.maketrans(bytes(range(5)), b"ACGTN")


@dataclass(frozen=True, eq=False)
class Alignment:
    """planes[sequence, plane, word] holds each state's LOW and HIGH bit, and whether it is PRESENT.

    A missing state, and the padding after the last site, is zero in all three planes.
    """

    planes: np.ndarray
    sites: int

    @classmethod
    def from_sequences(cls, sequences: Sequence[str]) -> "Alignment":
        """A, C, G and T or U, in either case; every other symbol is missing."""
        lengths = sorted(set(map(len, sequences)))
        if len(lengths) != 1:
            raise InputError(f"aligned sequences have one length, and these have {lengths}")
        letters = np.frombuffer("".join(sequences).encode("ascii", "replace"), dtype=np.uint8)
        return cls.from_codes(_CODES[letters].reshape(len(sequences), lengths[0]))

    @classmethod
    def from_codes(cls, codes: np.ndarray) -> "Alignment":
        """From codes[sequence, site], which are 0 to 3 or MISSING."""
        return cls(np.stack([pack(codes & 1), pack(codes & 2), pack(codes != MISSING)], axis=1), codes.shape[1])

    def __len__(self) -> int:
        return len(self.planes)

    def codes(self, rows: int | slice = slice(None)) -> np.ndarray:
        low, high, present = (unpack(self.planes[rows, plane], self.sites).view(np.uint8) for plane in range(3))
        return low + 2 * high + MISSING * (present ^ 1)

    def sequences(self) -> Iterator[str]:
        """With N for a missing state."""
        return (self.codes(row).tobytes().translate(_LETTERS).decode() for row in range(len(self)))

    def comparable_sites(self) -> np.ndarray:
        """The sites at which two or more sequences have a state."""
        present = self.planes[:, PRESENT]
        again = present[1:] & np.bitwise_or.accumulate(present[:-1])
        return np.flatnonzero(unpack(np.bitwise_or.reduce(again), self.sites))

    def mismatches(self, among: np.ndarray | None = None) -> np.ndarray:
        """p(a, b): the share of mismatches at the chosen sites that both have. NaN if there are none."""
        planes = np.ascontiguousarray(self.planes if among is None else self.planes & pack(among))
        # Where all sequences have the same sites, they need counting only once.
        alike = (planes[:, PRESENT] == planes[0, PRESENT]).all()
        shares = np.zeros((len(self), len(self)))
        _mismatches(planes, int(np.bitwise_count(planes[0, PRESENT]).sum()) if alike else -1, shares)
        return shares


def pack(flags: np.ndarray) -> np.ndarray:
    """The last axis as words; its first site is the lowest bit."""
    words = np.zeros((*flags.shape[:-1], -(-flags.shape[-1] // 64) * 8), dtype=np.uint8)
    words[..., : -(-flags.shape[-1] // 8)] = np.packbits(flags, axis=-1, bitorder="little")
    return words.view(np.uint64)


def unpack(words: np.ndarray, sites: int) -> np.ndarray:
    return np.unpackbits(words.view(np.uint8), axis=-1, count=sites, bitorder="little").view(bool)


@intrinsic
def _count_ones(typing_context: Any, word: Any) -> Any:
    return int64(uint64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@kernel
def _mismatches(planes: np.ndarray, common: int, shares: np.ndarray) -> None:
    sequences, _, words = planes.shape
    for a in range(sequences):
        for b in range(a):
            differ, shared = 0, max(common, 0)
            for word in range(words):
                unlike = (planes[a, LOW, word] ^ planes[b, LOW, word]) | (planes[a, HIGH, word] ^ planes[b, HIGH, word])
                if common < 0:
                    both = planes[a, PRESENT, word] & planes[b, PRESENT, word]
                    unlike &= both
                    shared += _count_ones(both)
                differ += _count_ones(unlike)
            shares[a, b] = shares[b, a] = differ / shared
