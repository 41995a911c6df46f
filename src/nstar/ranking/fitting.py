"""Maximum likelihood for the plain and the generalised Mallows model, from complete strict ballots."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize.elementwise import find_root

from nstar.errors import InputError
from nstar.ranking.consensus import rank
from nstar.ranking.mallows import Mallows, stage_log_partition, stage_mean
from nstar.ranking.orders import overtakers
from nstar.ranking.profile import Profile

MAX_EXACT_ITEMS = 20


class Fit(NamedTuple):
    """`certified` says that no other centre and dispersion are more likely."""

    model: Mallows
    log_likelihood: float
    certified: bool


def fit(ballots: Profile | ArrayLike, generalised: bool = False, time_limit: float | None = None) -> Fit:
    """From a Profile, or one order in each row.

    The plain model's centre is a Kemeny order. The generalised model's is found by a shortest path over all subsets
    of up to 20 items; with more, the Kemeny order stands in for it, uncertified.
    """
    profile = ballots if isinstance(ballots, Profile) else Profile.from_orders(ballots)
    orders, size = profile.orders(), profile.size
    if orders is None:
        raise InputError("a Mallows model is fitted to complete ballots without ties")
    if generalised and size <= MAX_EXACT_ITEMS:
        centre, certified = _best_centre(profile.wins() / profile.voters), True
    else:
        found = rank(profile, time_limit=time_limit)
        centre, certified = found.order, found.certified and not generalised
    if generalised:
        means = profile.counts @ overtakers(orders, centre)[:, :-1] / profile.voters
        model = Mallows(centre, _best_theta(means, np.arange(size, 1, -1)))
    else:
        model = Mallows(centre, found.beta or 0.0)
    return Fit(model, float(profile.counts @ model.log_probability(orders)), certified)


def _best_theta(means: np.ndarray, choices: ArrayLike) -> np.ndarray:
    """The theta >= 0 at which a stage with this many choices has this mean."""
    choices = np.broadcast_to(choices, means.shape)
    theta = np.where(means > 0, 0.0, np.inf)
    inner = (means > 0) & (means < (choices - 1) / 2)
    if inner.any():
        bracket = 0, np.log1p(2 / means[inner])
        theta[inner] = find_root(lambda t, m, v: stage_mean(t, m) - v, bracket, args=(choices[inner], means[inner])).x
    return theta


def _best_centre(shares: np.ndarray) -> np.ndarray:
    """least[R] is the least cost, in nats a voter, of ordering the set R; first[R] is the item that then leads."""
    size = len(shares)
    bits, members = 1 << np.arange(size), np.bitwise_count(np.arange(1 << size))
    least, first = np.zeros(1 << size), np.zeros(1 << size, np.int64)
    for count in range(1, size + 1):
        sets = np.flatnonzero(members == count)
        inside = (sets[:, None] & bits) > 0
        # Sums that are equal but for rounding share one root.
        means, which = np.unique((inside @ shares)[inside].round(12), return_inverse=True)
        theta = _best_theta(means, count)
        costs = np.where(means > 0, theta, 0) * means + stage_log_partition(theta, count)
        leaders = np.nonzero(inside)[1].reshape(-1, count)
        totals = costs[which].reshape(-1, count) + least[sets[:, None] ^ bits[leaders]]
        least[sets], first[sets] = totals.min(axis=1), leaders[np.arange(len(sets)), totals.argmin(axis=1)]
    centre, left = [], (1 << size) - 1
    while left:
        centre.append(first[left])
        left ^= bits[centre[-1]]
    return np.array(centre)
