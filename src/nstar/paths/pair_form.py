"""Sums over pairs of cells with weights that depend on their offset alone, by one FFT."""

from functools import cached_property

import numpy as np
from scipy import fft

# Columns are transformed in groups of about this many entries, which stay in the cache.
_CHUNK = 1 << 16


class PairForm:
    """The sum over cells x and offsets d of weights[d] X[x] X[x + d], on a torus of shape `padded`.

    The torus must be large enough that no offset with a weight wraps from one cell in use onto another.
    """

    def __init__(self, weights: np.ndarray, padded: tuple[int, int]) -> None:
        self._padded = padded
        self._spectrum = np.ascontiguousarray(fft.rfft2(weights, padded).real)
        self._spectrum /= padded[0] * padded[1]

    def __call__(self, arrays: np.ndarray) -> np.ndarray:
        """The form of each array in the last two axes."""
        half, total = fft.rfft(arrays, self._padded[1]), np.zeros(arrays.shape[:-2])
        for columns, weights in self._chunks:
            parts = fft.fft(half[..., columns], self._padded[0], axis=-2).view(arrays.dtype)
            total += np.square(parts, out=parts).reshape(*total.shape, -1) @ weights.astype(arrays.dtype, copy=False)
        return total

    @cached_property
    def _chunks(self) -> list[tuple[slice, np.ndarray]]:
        """Groups of frequencies, with a weight for the real and for the imaginary part of each."""
        width, step = self._spectrum.shape[1], max(_CHUNK // self._padded[0], 16)
        # The half spectrum stands for two columns each, except at frequency 0 and at the highest even one.
        copies = np.where(2 * np.arange(width) % self._padded[1], 2, 1).astype(self._spectrum.dtype)
        groups = [slice(start, start + step) for start in range(0, width, step)]
        return [(columns, np.repeat(self._spectrum[:, columns] * copies[columns], 2)) for columns in groups]

    def gradient(self, array: np.ndarray) -> np.ndarray:
        transform = fft.rfft2(array, self._padded)
        transform *= self._spectrum
        rows = fft.ifft(transform, axis=0, norm="forward", overwrite_x=True)[: array.shape[0]]
        return 2 * fft.irfft(rows, self._padded[1], norm="forward")[:, : array.shape[1]]


def doubled(length: int) -> int:
    """A fast length on which no offset within `length` wraps around."""
    return fft.next_fast_len(2 * length - 1, real=True)
