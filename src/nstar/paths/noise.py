"""Standard normal fields in single precision.

Drawing the noise would cost more than every statistic on it. This Box-Muller transform uses short series in
place of library calls, so that it vectorises; it is several times faster than a Generator, and ends at 6.66.
"""

import math

import numpy as np

from nstar.bits import new_stream, next_bits
from nstar.jit import inline, vector_kernel

_PAIRS = 1024
_F = np.float32


def fill_normal(field: np.ndarray, rng: np.random.Generator) -> None:
    """`field` is a contiguous float32 vector."""
    bits = np.empty(_PAIRS, np.uint64)
    _fill(field, new_stream(rng), bits, bits.view(np.int32), np.empty(2 * _PAIRS, _F))


@vector_kernel
def _fill(field: np.ndarray, stream: np.uint64, bits: np.ndarray, halves: np.ndarray, normals: np.ndarray) -> None:
    for start in range(0, len(field), 2 * _PAIRS):
        for j in range(_PAIRS):
            stream, bits[j] = next_bits(stream)
        for j in range(_PAIRS):
            uniform = (_F(np.int32(halves[j] & 0x7FFFFFFF)) + _F(0.5)) * _F(2.0**-31)
            radius = np.sqrt(_F(-2) * _log(uniform))
            sine, cosine = _sine_cosine(_F(halves[_PAIRS + j]) * _F(math.pi * 2.0**-32))
            normals[j] = radius * _F(2) * sine * cosine
            normals[_PAIRS + j] = radius * (cosine * cosine - sine * sine)
        rest = field[start:]
        for j in range(min(len(rest), 2 * _PAIRS)):
            rest[j] = normals[j]


@inline
def _log(x: np.float32) -> np.float32:
    """x = 2^exponent m with m within a factor sqrt(2) of 1, and log m = 2 artanh((m - 1) / (m + 1))."""
    bits = _F(x).view(np.int32)
    exponent = np.int32(np.int32(bits - 0x3F3504F3) >> 23)
    m = np.int32(bits - (exponent << 23)).view(_F)
    s = (m - _F(1)) / (m + _F(1))
    t = s * s
    return _F(exponent) * _F(math.log(2)) + s * (_F(2) + t * (_F(2 / 3) + t * (_F(2 / 5) + t * _F(2 / 7))))


@inline
def _sine_cosine(x: np.float32) -> tuple[np.float32, np.float32]:
    """For |x| <= pi / 2."""
    t = x * x
    sine = _F(-1 / 5040) + t * (_F(1 / 362880) + t * _F(-1 / 39916800))
    cosine = _F(-1 / 720) + t * (_F(1 / 40320) + t * (_F(-1 / 3628800) + t * _F(1 / 479001600)))
    return (
        x * (_F(1) + t * (_F(-1 / 6) + t * (_F(1 / 120) + t * sine))),
        _F(1) + t * (_F(-1 / 2) + t * (_F(1 / 24) + t * cosine)),
    )
