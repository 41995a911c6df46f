"""Arrays like a user's own, but without a path. Missing cells stay where they are, and count as 0."""

from collections.abc import Callable

import numpy as np

from nstar.bits import new_stream, next_index
from nstar.jit import kernel

# Draws one float32 array.
Resampler = Callable[[np.random.Generator], np.ndarray]

MAX_COLUMNS = 2**20 - 1


def row_permutations(array: np.ndarray) -> Resampler:
    """Exact if the rows are independent and the cells of each are exchangeable."""
    present = ~np.isnan(array)
    values, ends = array[present].astype(np.float32), np.cumsum(present.sum(axis=1))

    def draw(rng: np.random.Generator) -> np.ndarray:
        shuffled = values.copy()
        _shuffle(shuffled, ends, new_stream(rng))
        return spread_over(present, shuffled)

    return draw


def column_shifts(array: np.ndarray) -> Resampler:
    """Each column is turned by its own random amount. For independent columns that are each stationary."""
    present = ~np.isnan(array)
    lengths = np.maximum(present.sum(axis=0), 1)
    # Each column is stored twice over, after zeros for the missing cells; the odd gap spares the cache.
    gap, stride = len(array), 2 * len(array) | 16
    store = np.zeros(gap + stride * array.shape[1], np.float32)
    for k, column in enumerate(array.T):
        twice = np.tile(column[present[:, k]], 2)
        store[gap + k * stride :][: len(twice)] = twice
    places = np.where(present, gap + stride * np.arange(array.shape[1]) + np.cumsum(present, axis=0) - 1, 0)

    def draw(rng: np.random.Generator) -> np.ndarray:
        shifted = np.empty(array.shape, np.float32)
        _gather(store, np.ascontiguousarray(places), rng.integers(lengths), shifted)
        return shifted

    return draw


def spread_over(present: np.ndarray, values: np.ndarray) -> np.ndarray:
    if len(values) == present.size:
        return values.reshape(present.shape)
    array = np.zeros(present.shape, values.dtype)
    array[present] = values
    return array


@kernel
def _shuffle(values: np.ndarray, ends: np.ndarray, stream: np.uint64) -> None:
    start = 0
    for end in ends:
        row = values[start:end]
        for k in range(1, len(row)):
            stream, other = next_index(stream, k + 1)
            row[k], row[np.uint64(other)] = row[np.uint64(other)], row[k]
        start = end


@kernel
def _gather(store: np.ndarray, places: np.ndarray, shifts: np.ndarray, out: np.ndarray) -> None:
    for i in range(out.shape[0]):
        for k in range(out.shape[1]):
            out[i, k] = store[np.uint64(places[i, k] + shifts[k])]
