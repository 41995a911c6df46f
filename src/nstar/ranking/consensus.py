"""The consensus of a profile of ballots, with the Mallows dispersion where that is defined."""

import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nstar.errors import InputError
from nstar.ranking.blocks import margins_among, solve_places
from nstar.ranking.mallows import fit_beta
from nstar.ranking.orders import distance, places_of
from nstar.ranking.profile import MAX_COMPLETE_ITEMS, Profile, check_convention
from nstar.ranking.solver import MAX_STATES, Limits, Solution, is_unique, kemeny


@dataclass(frozen=True, kw_only=True)
class Consensus(Solution):
    """`names` is the order by name. `beta` is None if a ballot has a tie or a gap: the score is then no likelihood."""

    names: list[Any]
    beta: float | None


def rank(
    profile: Profile | Any,
    unranked: str = "ignore",
    *,
    time_limit: float | None = None,
    unique: bool = False,
    max_states: int = MAX_STATES,
    max_rounds: int | None = None,
) -> Consensus:
    """The Kemeny order of a Profile, or of lists of names. The limits and `unique` are as for `kemeny`.

    With `unranked="ignore"` a pair with an unranked item counts for nothing; with `"bottom"` the unranked items are
    tied below the ranked ones. For complete strict ballots the order and `beta` are the Mallows model's
    maximum-likelihood fit.
    """
    check_convention(unranked)
    if not isinstance(profile, Profile):
        profile = Profile.from_ballots(profile)
    orders, beta = profile.orders(), None
    if orders is None:
        wins = profile.wins(unranked)
        found = kemeny(wins, time_limit=time_limit, unique=unique, max_states=max_states, max_rounds=max_rounds)
        # Items on no ballot cost nothing anywhere, and would mislead at the top.
        found = replace(found, order=found.order[np.argsort(profile.appearances[found.order] == 0, kind="stable")])
    else:
        found = _solve_complete(orders, profile.counts, Limits.from_now(time_limit, max_states, max_rounds), unique)
        beta = fit_beta(profile.size, found.score / profile.voters) if profile.size > 1 else None
    if not found.certified:
        warnings.warn(
            f"stopped at a limit, so the order is not certified: its score is {found.score}, "
            f"and the least score is at least {found.lower_bound}",
            stacklevel=2,
        )
    return Consensus(**vars(found), names=[profile.names[item] for item in found.order], beta=beta)


def _solve_complete(orders: np.ndarray, counts: np.ndarray, limits: Limits, unique: bool) -> Solution:
    if orders.shape[1] > MAX_COMPLETE_ITEMS:
        raise InputError(f"the ballots rank {orders.shape[1]} items, and the limit is {MAX_COMPLETE_ITEMS}")
    places, alone = np.ascontiguousarray(places_of(orders).T, dtype=np.int32), None
    order, parts = solve_places(places, counts, limits)
    if unique:
        tables = (margins_among(places, counts, part.items) for part in parts)
        alone = is_unique(np.sign(np.diff(places[order], axis=0)) @ counts, parts, tables, limits)
    return Solution(order, int(distance(orders, order) @ counts), parts, alone)
