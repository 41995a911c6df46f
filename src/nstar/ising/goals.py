"""What a planned study must achieve: each goal runs one simulated study, and knows its own lower bound."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.special import rel_entr

from nstar.bounds.bound import Bound
from nstar.bounds.two_point import divergence_needed
from nstar.errors import InputError
from nstar.ising.change.comparison import LEVEL, MAX_PERMUTATIONS, compare
from nstar.ising.counts import Counts
from nstar.ising.divergence import independent_samples
from nstar.ising.learning import learn
from nstar.ising.limits import weakest_edge_bound
from nstar.ising.model import Model
from nstar.measure.resampling import resamples_needed

_ENUMERATED_UP_TO = 20

# (which of the goal's models, n) -> n independent draws.
Draw = Callable[[int, int], Counts]


class Outcome(NamedTuple):
    """`missed` and `false` hold pairs u < v as u * p + v."""

    success: bool
    missed: np.ndarray = np.empty(0, np.int64)
    false: np.ndarray = np.empty(0, np.int64)
    raised: bool = False


@dataclass(frozen=True)
class Recovery:
    """Find this share of the edges, with their signs, and leave out this share of the other pairs."""

    sensitivity: float = 1.0
    specificity: float = 1.0
    default_method = "ebic"

    def __post_init__(self) -> None:
        if not (0 <= self.sensitivity <= 1 and 0 <= self.specificity <= 1):
            raise InputError("sensitivity and specificity are shares, from 0 to 1")

    def __str__(self) -> str:
        if self.sensitivity == self.specificity == 1:
            return "exact recovery of the graph"
        shares = {"sensitivity": self.sensitivity, "specificity": self.specificity}
        return " and ".join(f"{name} at least {share:g}" for name, share in shares.items() if share) or "anything"

    def models(self, model: Model) -> list[Model]:
        if not model.couplings.any():
            raise InputError("the model has no edge, so there is nothing to recover")
        return [model]

    def trial(self, model: Model, draw: Draw, n: int, rng: np.random.Generator, options: dict[str, Any]) -> Outcome:
        truth = np.sign(np.triu(model.couplings))
        found = np.sign(np.triu(learn(draw(0, n), warn=False, cores=1, **options).couplings))
        missed, false = np.flatnonzero((truth != 0) & (found != truth)), np.flatnonzero((truth == 0) & (found != 0))
        edges = int(np.count_nonzero(truth))
        absent = math.comb(model.size, 2) - edges
        success = len(missed) <= _spare(edges, self.sensitivity) and len(false) <= _spare(absent, self.specificity)
        return Outcome(success, missed, false)

    def bound(self, model: Model, probability: float) -> tuple[Bound, str]:
        """Success must find one of the k weakest edges, where k is one more than may be missed."""
        strengths = np.abs(np.triu(model.couplings))
        edges = np.argwhere(strengths)
        weak = edges[np.argsort(strengths[tuple(edges.T)], kind="stable")[: _spare(len(edges), self.sensitivity) + 1]]
        if not self.sensitivity:
            return Bound.missing("Le Cam", "n_star", "no edge needs to be found"), ""
        which = "its weakest edge" if len(weak) == 1 else f"its {len(weak)} weakest edges"
        meaning = (
            f"with fewer samples, no method tells this model from the same model without {which}, "
            f"and is right with probability {probability:g} on both"
        )
        if len(weak) == 1 and model.size <= _ENUMERATED_UP_TO:
            return weakest_edge_bound(model, "iid", "exact", probability), meaning
        couplings = model.couplings.copy()
        couplings[tuple(weak.T)] = couplings[tuple(weak.T[::-1])] = 0
        other, needed = Model(couplings, model.fields), divergence_needed(probability)
        return Bound("Le Cam", "n_star", max(_samples(model, other, needed), _samples(other, model, needed))), meaning


@dataclass(frozen=True)
class Power:
    """`compare` rejects at the 5% level between n draws of the model and ratio * n draws of `other`."""

    other: Model
    ratio: float = 1.0
    permutations: int = 99
    default_method = "ridge"

    def __post_init__(self) -> None:
        if not 0.01 <= self.ratio <= 100:
            raise InputError(f"the ratio of the groups' sizes must be from 0.01 to 100, not {self.ratio}")
        if not resamples_needed(LEVEL) <= self.permutations <= MAX_PERMUTATIONS:
            raise InputError(f"level {LEVEL} takes from 19 to a million permutations, not {self.permutations}")

    def __str__(self) -> str:
        return f"a difference found by compare at level {LEVEL}"

    def models(self, model: Model) -> list[Model]:
        if self.other.size != model.size or np.array_equal(self.other.couplings, model.couplings):
            raise InputError("the two models must have the same nodes, and differ in a coupling")
        return [model, self.other]

    def second_size(self, n: int) -> int:
        return math.ceil(self.ratio * n - 1e-9)

    def trial(self, model: Model, draw: Draw, n: int, rng: np.random.Generator, options: dict[str, Any]) -> Outcome:
        groups = draw(0, n), draw(1, self.second_size(n))
        return Outcome(compare(*groups, permutations=self.permutations, rng=rng, cores=1, **options).p_value <= LEVEL)

    def bound(self, model: Model, probability: float) -> tuple[Bound, str]:
        """Under either null, both groups from one of the models, only the other group's rows carry evidence."""
        needed = rel_entr([probability, 1 - probability], [LEVEL, 1 - LEVEL]).sum() * (probability > LEVEL)
        second = math.ceil((_samples(self.other, model, needed) - 1) / self.ratio)
        meaning = f"with fewer, no test at level {LEVEL} has this power, even one that knows both models"
        return Bound("Le Cam", "n_star", max(_samples(model, self.other, needed), second)), meaning


def _spare(total: int, share: float) -> int:
    return math.floor(total * (1 - share) + 1e-9)


def _samples(first: Model, second: Model, needed: float) -> float:
    """Fewer draws than this have a divergence below `needed`."""
    if first.size <= _ENUMERATED_UP_TO:
        return independent_samples(first, second, needed)
    # The log-likelihood ratio of a draw lies within +-reach of a constant; Hoeffding's lemma bounds its divergence.
    reach = np.abs(first.couplings - second.couplings).sum() / 2 + np.abs(first.fields - second.fields).sum()
    return max(1.0, math.ceil(needed / (reach**2 / 2)))
