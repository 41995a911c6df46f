"""The items of each trial by their mean place on the ballots (Borda)."""

import numpy as np

from nstar.ranking.blocks import mean_rank
from nstar.studies.ranking.ballots import compact


def estimate(data: np.ndarray) -> np.ndarray:
    return compact(mean_rank(data))
