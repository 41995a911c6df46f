"""Convergence diagnostics for chains of one scalar. They can detect a problem; they cannot show that there is none."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np
from arviz_stats.base import array_stats
from numpy.typing import ArrayLike

from nstar.errors import InputError
from nstar.mcmc.geweke import geweke_z
from nstar.mcmc.raftery_lewis import Precision, RunLength, raftery_lewis
from nstar.wording import listed

Verdict = Literal["problem detected", "no problem detected", "undefined"]

DIAGNOSTICS = ("Gelman-Rubin", "rank R-hat", "ESS", "Geweke", "Raftery-Lewis")
MIN_DRAWS = 100
# The customary thresholds.
RHAT_LIMIT, CLASSIC_RHAT_LIMIT, MIN_ESS, GEWEKE_LEVEL, DEPENDENCE_LIMIT = 1.01, 1.1, 400, 0.05, 5
_TAILS = (0.05, 0.95)


class Check(NamedTuple):
    """`passed` is None where the diagnostic is undefined. Unless it passed, `reason` says why."""

    passed: bool | None
    reason: str = ""


@dataclass
class Diagnosis:
    """What `diagnose` returns. Each value is computed when first read, and is NaN or None where it is undefined."""

    chains: np.ndarray = field(repr=False)
    names: Sequence[str]
    precision: Precision

    @property
    def verdict(self) -> Verdict:
        if self._unusable:
            return "undefined"
        return "problem detected" if self.problems else "no problem detected"

    @property
    def problems(self) -> list[str]:
        """One sentence for each diagnostic that failed."""
        return [check.reason for check in self.checks.values() if check.passed is False]

    @property
    def undefined(self) -> list[str]:
        """One sentence for each reason that a diagnostic could not be judged."""
        return list(dict.fromkeys(check.reason for check in self.checks.values() if check.passed is None))

    @property
    def checks(self) -> dict[str, Check]:
        return {name: self.check(name) for name in DIAGNOSTICS}

    def check(self, name: str) -> Check:
        """The outcome of one of DIAGNOSTICS, at the cost of that one alone."""
        judge = {
            "Gelman-Rubin": lambda: self._check_rhat(name, self.rhat_classic, CLASSIC_RHAT_LIMIT),
            "rank R-hat": lambda: self._check_rhat(name, self.rhat, RHAT_LIMIT),
            "ESS": self._check_ess,
            "Geweke": self._check_geweke,
            "Raftery-Lewis": self._check_raftery_lewis,
        }[name]
        return Check(None, self._unusable) if self._unusable else judge()

    @cached_property
    def rhat(self) -> float:
        """Rank-normalised split R-hat."""
        return self._pooled("rhat", method="rank")

    @cached_property
    def rhat_classic(self) -> float:
        return self._pooled("rhat", method="identity")

    @cached_property
    def ess_bulk(self) -> float:
        return self._pooled("ess", method="bulk")

    @cached_property
    def ess_tail(self) -> float:
        # If no draw lies above either quantile, arviz would report every draw as effective.
        if self._unusable or np.quantile(self.chains, _TAILS[0]) == self.chains.max():
            return math.nan
        return self._pooled("ess", method="tail", prob=_TAILS)

    @cached_property
    def geweke_z(self) -> list[float]:
        return [math.nan if chain is None else geweke_z(chain) for chain in self._each_usable()]

    @cached_property
    def raftery_lewis(self) -> list[RunLength | None]:
        return [None if chain is None else raftery_lewis(chain, self.precision) for chain in self._each_usable()]

    @property
    def geweke_limit(self) -> float:
        """1.96 for one chain, and Bonferroni's for more, so that false alarms do not grow with their number."""
        return NormalDist().inv_cdf(1 - GEWEKE_LEVEL / 2 / len(self.chains))

    def _check_geweke(self) -> Check:
        sizes = np.abs(self.geweke_z)
        if (drifting := sizes >= self.geweke_limit).any():
            sizes_text = f"|z| up to {np.nanmax(sizes):.3g}, limit {self.geweke_limit:.3g}"
            return Check(False, f"Geweke: the start differs from the end in {self._name(drifting)} ({sizes_text})")
        if (missing := np.isnan(sizes)).any():
            return Check(None, f"Geweke is undefined for {self._name(missing)}: the start and the end vary too little")
        return Check(True)

    def _check_raftery_lewis(self) -> Check:
        draws, least = self.chains.shape[1], self.precision.independent_draws
        aim = f"the {self.precision.quantile:g} quantile within {self.precision.accuracy:g}"
        if draws < least:
            return Check(None, f"Raftery-Lewis is undefined: for {aim} it needs {least} draws per chain, not {draws}")
        totals = np.array([math.nan if run is None else run.total for run in self.raftery_lewis])
        most = np.fmax.reduce(totals)
        if (short := totals > draws).any():
            reason = f"for {aim}, up to {most:.0f} draws are needed in {self._name(short)}, not {draws}"
            return Check(False, f"Raftery-Lewis: {reason}")
        if (sticky := totals >= DEPENDENCE_LIMIT * least).any():
            factor = f"factor up to {most / least:.3g}, limit {DEPENDENCE_LIMIT}"
            return Check(False, f"Raftery-Lewis: draws are strongly dependent in {self._name(sticky)} ({factor})")
        if (missing := np.isnan(totals)).any():
            reason = f"no two-state chain fits the crossings of the {self.precision.quantile:g} quantile"
            return Check(None, f"Raftery-Lewis is undefined for {self._name(missing)}: {reason}")
        return Check(True)

    def _check_rhat(self, name: str, value: float, limit: float) -> Check:
        if math.isnan(value):
            cause = "it needs two or more chains" if len(self.chains) < 2 else "the draws vary too little"
            return Check(None, f"R-hat is undefined: {cause}")
        if value >= limit:
            return Check(False, f"{name} is {value:.4g}, not below {limit}: the chains have not mixed")
        return Check(True)

    def _check_ess(self) -> Check:
        least = np.fmin(self.ess_bulk, self.ess_tail)
        if least <= MIN_ESS:
            return Check(False, f"ESS is {least:.3g}, not above {MIN_ESS}: there are too few effective draws")
        if math.isnan(self.ess_tail):
            return Check(None, "tail ESS is undefined: 95% or more of the draws equal the largest value")
        return Check(True)

    @cached_property
    def _constant(self) -> np.ndarray:
        return (self.chains == self.chains[:, :1]).all(axis=1)

    @cached_property
    def _unusable(self) -> str:
        if self.chains.shape[1] < MIN_DRAWS:
            return f"too short: the diagnostics need {MIN_DRAWS} draws per chain, not {self.chains.shape[1]}"
        if self._constant.any():
            return f"no draw differs from the first in {self._name(self._constant)}: the sampler may be stuck"
        return ""

    def _each_usable(self) -> Iterator[np.ndarray | None]:
        for chain, constant in zip(self.chains, self._constant, strict=True):
            yield None if constant or len(chain) < MIN_DRAWS else _rescaled(chain)

    def _pooled(self, function: str, **options: object) -> float:
        if self._unusable or (function == "rhat" and len(self.chains) < 2):
            return math.nan
        # A two-valued observable can be constant once folded about its median; arviz then uses the unfolded one.
        with np.errstate(divide="ignore", invalid="ignore"):
            return float(getattr(array_stats, function)(_rescaled(self.chains), **options))

    def _name(self, chosen: np.ndarray) -> str:
        names = [self.names[index] for index in np.flatnonzero(chosen).tolist()]
        return f"{'chains' if len(names) > 1 else 'chain'} {listed(names, 4)}"


def diagnose(chains: ArrayLike, names: Sequence[str] | None = None, precision: Precision | None = None) -> Diagnosis:
    """Gelman-Rubin, rank R-hat, bulk and tail ESS, Geweke and Raftery-Lewis on an array of [chain, draw].

    Drop the warm-up first. `names` label the chains in messages, and `precision` is the aim of Raftery-Lewis.
    The result's `verdict` is "undefined" if a chain is constant or has under 100 draws; `problems` and `undefined`
    give the reasons. "No problem detected" is never proof of convergence: a mode that no chain visited leaves no trace.
    """
    try:
        values = np.array(chains, dtype=float, order="C", ndmin=2)
    except (TypeError, ValueError) as error:
        raise InputError("the chains must hold numbers, and be equally long") from error
    if values.ndim != 2 or not len(values):
        raise InputError(f"the chains must be an array of [chain, draw], not of shape {values.shape}")
    labels = [str(name) for name in (range(1, len(values) + 1) if names is None else names)]
    if len(labels) != len(values):
        raise InputError(f"there are {len(values)} chains but {len(labels)} names")
    if not np.isfinite(values).all():
        chain, draw = np.argwhere(~np.isfinite(values))[0]
        raise InputError(f"draw {draw + 1} of chain {labels[chain]} is {values[chain, draw]}, not a finite number")
    return Diagnosis(values, labels, precision or Precision())


def _rescaled(values: np.ndarray) -> np.ndarray:
    """Scaled by a power of two, which changes no diagnostic, so that squares neither overflow nor vanish."""
    return np.ldexp(values, -math.frexp(np.abs(values).max())[1])
