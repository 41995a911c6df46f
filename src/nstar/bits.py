"""Random bits inside kernels, several times cheaper than a call to a numpy Generator.

A stream is one uint64, seeded from a Generator and advanced by SplitMix64 (Steele, Lea and Flood, 2014).
"""

import numpy as np

from nstar.jit import inline

Seed = int | np.random.Generator | None


def new_stream(rng: np.random.Generator) -> np.uint64:
    return np.uint64(rng.bit_generator.random_raw())


@inline
def next_bits(stream: np.uint64) -> tuple[np.uint64, np.uint64]:
    """The advanced stream and 64 random bits."""
    stream = stream + np.uint64(0x9E3779B97F4A7C15)
    bits = (stream ^ (stream >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return stream, bits ^ (bits >> np.uint64(31))


@inline
def next_uniform(stream: np.uint64) -> tuple[np.uint64, float]:
    """The advanced stream and a uniform number strictly between 0 and 1."""
    stream, bits = next_bits(stream)
    return stream, (np.int64(bits >> np.uint64(12)) + 0.5) * 2.0**-52


@inline
def next_index(stream: np.uint64, size: int) -> tuple[np.uint64, np.int64]:
    """The advanced stream and a uniform integer below `size`, which is less than 2**20."""
    stream, bits = next_bits(stream)
    return stream, np.int64(((bits >> np.uint64(20)) * np.uint64(size)) >> np.uint64(44))
