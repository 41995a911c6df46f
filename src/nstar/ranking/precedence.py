"""Pairs that every Kemeny order puts the same way: the major-order idea (Phung and Hamel, 2025), on margins.

Suppose that y stands before x although M[x, y] > 0. Moving x to just before y gains M[x, y] - sum M[z, x], and
moving y to just after x gains M[x, y] - sum M[y, z], both over the items z between them. If a weighted mean of the
two gains is positive whichever items those are, no optimum has y before x. An item known to follow x, or to precede y,
cannot lie between them, so each fixed pair helps to fix others.
"""

import numpy as np

from nstar.jit import kernel
from nstar.ranking.sets import majorities, take_lowest

# The two moves are mixed in quarters.
_PARTS = 4


def tie_broken(margins: np.ndarray) -> np.ndarray:
    """Margins whose optima are those of these that lie nearest to 0..n-1, if such large numbers fit in 64 bits.

    Only a strict gain fixes a pair or prunes a prefix, so this makes the search several times smaller.
    """
    scale = len(margins) ** 2
    if 8 * scale**2 * (int(margins.max()) + 1) >= 2**63:
        return margins
    items = np.arange(len(margins))
    return scale * margins + np.sign(items - items[:, None])


def fixed_pairs(margins: np.ndarray) -> np.ndarray:
    """Row x is the set of items that follow x in every optimum. Fastest if the items are numbered in a good order."""
    beats, beaten_by = majorities(margins)
    after, before = np.zeros((2, *beats.shape), np.int64)
    _fix_pairs(margins, beats, beaten_by, after, before)
    return after


@kernel
def _fix_pairs(
    margins: np.ndarray, beats: np.ndarray, beaten_by: np.ndarray, after: np.ndarray, before: np.ndarray
) -> None:
    size, words = beats.shape
    room = np.zeros(_PARTS + 1, np.int64)
    widest, changed = size - 1, True
    while changed:
        gaps, widest, changed = widest, 0, False
        for gap in range(gaps, 0, -1):
            for side in range(2 * (size - gap)):
                x = (side >> 1) + gap * (side & 1)
                y = (side >> 1) + gap * (1 - (side & 1))
                if (after[x, y >> 6] | before[x, y >> 6]) >> (y & 63) & 1:
                    continue
                chain = 0
                for word in range(words):
                    chain |= after[x, word] & before[y, word]
                hopeful = margins[x, y] > 0
                if hopeful and not chain:
                    for share in range(_PARTS + 1):
                        room[share] = _PARTS * margins[x, y]
                    for word in range(words):
                        between = (beaten_by[x, word] | beats[y, word]) & ~(after[x, word] | before[y, word])
                        while between and hopeful:
                            between, bit = take_lowest(between)
                            against_x, against_y = -margins[x, 64 * word + bit], margins[y, 64 * word + bit]
                            hopeful = False
                            for share in range(_PARTS + 1):
                                room[share] -= max(0, share * against_x + (_PARTS - share) * against_y)
                                hopeful |= room[share] > 0
                if chain or hopeful:
                    after[x, y >> 6] |= 1 << (y & 63)
                    before[y, x >> 6] |= 1 << (x & 63)
                    changed = True
                else:
                    widest = max(widest, gap)
