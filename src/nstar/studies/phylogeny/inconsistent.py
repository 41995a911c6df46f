"""The quartets on which neighbour joining with one-rate distances is wrong, however many sites there are."""

from collections.abc import Iterator

import numpy as np

from nstar.bounds.bound import Bound
from nstar.phylogeny.model import Rates
from nstar.phylogeny.quartets import naive_sums
from nstar.studies.trial import Point

SCHEMA = {
    "properties": {
        "slow_rate": {"type": "number", "exclusiveMinimum": 0, "default": 0.2},
        "fast_rate": {"type": "number", "exclusiveMinimum": 0, "default": 1.8},
        "example_long": {"type": "number", "exclusiveMinimum": 0},
        "example_short": {"type": "number", "exclusiveMinimum": 0},
    }
}

_LONG, _SHORT = np.linspace(0.05, 1, 39).round(3), np.linspace(0.01, 0.2, 39).round(3)


def bounds(point: Point) -> Iterator[Bound]:
    """The margin is the least wrong sum minus the true one, so it is negative where the tree is wrong."""
    rates, long, short = Rates(point["slow_rate"], point["fast_rate"]), point["example_long"], point["example_short"]
    for split, total in naive_sums(long, short, rates).items():
        yield Bound("naive", "sum", float(total), "exact").at(long=long, short=short, split=split)
    sums = naive_sums(_LONG[:, None], _SHORT, rates)
    for (row, column), margin in np.ndenumerate(np.minimum(sums["13|24"], sums["14|23"]) - sums["12|34"]):
        yield Bound("naive", "margin", margin, "exact").at(long=_LONG[row], short=_SHORT[column])
