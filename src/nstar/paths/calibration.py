"""From simulated statistics to a test's critical value, its power, and the signal at which the power meets a goal."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy.special import ndtri

from nstar.measure.mean import Z95, Mean
from nstar.measure.resampling import critical_value

ALL = slice(None)
_RESAMPLES = 399
_STEP, _LARGEST_SIGNAL = 0.02, 64


@dataclass
class Response(ABC):
    """How one test answers the signal on one kind of path. `nulls` holds the statistic on noise, by trial."""

    alpha: float
    nulls: np.ndarray

    @abstractmethod
    def signal_for(self, goal: float, trials: Any = ALL) -> float:
        """Where the power reaches `goal` on these trials, calibrated on them; 0 or inf if outside what was run."""

    @abstractmethod
    def rejections(self, signal: float) -> np.ndarray:
        """A score for each trial, whose mean is the power."""

    def false_alarms(self) -> np.ndarray:
        """On nulls that had no part in the calibration: each half is judged by the other half's critical value."""
        first, second = np.array_split(np.atleast_2d(self.nulls)[-1], 2)
        return np.append(first > critical_value(second, self.alpha), second > critical_value(first, self.alpha))

    def critical_signal(self, goal: float, rng: np.random.Generator) -> Mean:
        """With a percentile interval from resampling whole trials, so that it includes the calibration's error."""
        count = self.nulls.shape[-1]
        again = np.array([self.signal_for(goal, rng.integers(count, size=count)) for _ in range(_RESAMPLES)])
        value, low, high = self.signal_for(goal), -critical_value(-again, 0.025), critical_value(again, 0.025)
        stderr = (high - low) / (2 * Z95) if low > 0 and high < math.inf else math.nan
        return Mean(value if 0 < value < math.inf else math.nan, min(low, value), max(high, value), stderr, count)


@dataclass
class Crossings(Response):
    """Each trial's own critical signal, found exactly at the critical value of separate nulls.

    A resample has a slightly different critical value, and follows each trial's tangent to it.
    """

    signals: np.ndarray
    slopes: np.ndarray

    def signal_for(self, goal: float, trials: Any = ALL) -> float:
        change = critical_value(self.nulls[trials], self.alpha) - critical_value(self.nulls, self.alpha)
        return max(float(critical_value((self.signals + change / self.slopes)[trials], 1 - goal)), 0.0)

    def rejections(self, signal: float) -> np.ndarray:
        return self.signals <= signal

    def false_alarms(self) -> np.ndarray:
        return self.signals == 0


@dataclass
class Polynomials(Response):
    """The statistic as a polynomial in the signal, by [trial, power]. A trial's last crossing counts."""

    coefficients: np.ndarray
    _known: dict[float, np.ndarray] = field(default_factory=dict, repr=False)
    _floors: np.ndarray | None = field(default=None, repr=False)

    def values(self, signal: Any) -> np.ndarray:
        return polyval(signal, self.coefficients.T)

    def signal_for(self, goal: float, trials: Any = ALL) -> float:
        critical = float(critical_value(self.nulls[trials], self.alpha))
        if critical not in self._known:
            self._known[critical] = self.crossings(critical)
        return float(critical_value(self._known[critical][trials], 1 - goal))

    def rejections(self, signal: float) -> np.ndarray:
        return self.values(signal) > critical_value(self.nulls, self.alpha)

    def crossings(self, critical: float) -> np.ndarray:
        """0 for a trial that is always above `critical`, and inf for one that never gets there."""
        if self._floors is None:
            top = 2
            while top < _LARGEST_SIGNAL and self.values(top).min() <= self.nulls.max():
                top *= 2
            # The least value from each signal on: it rises, and passes any level where the trial last does.
            self._floors = np.minimum.accumulate(self.values(np.arange(0, top + _STEP, _STEP))[:, ::-1], 1)[:, ::-1]
        below, found = (self._floors <= critical).sum(axis=1), np.zeros(len(self._floors))
        found[below == self._floors.shape[1]] = np.inf
        rows = np.flatnonzero((below > 0) & (below < self._floors.shape[1]))
        low, high = self._floors[rows, below[rows] - 1], self._floors[rows, below[rows]]
        found[rows] = _STEP * (below[rows] - 1 + (critical - low) / (high - low))
        return found


@dataclass
class Sweep(Response):
    """A statistic that must be run anew at each of the rising `signals`: `nulls` and `planted` by [signal, trial].

    Without `planted`, `nulls` holds log likelihood ratios, and the power is for their own prior: 1 - E_0[L; L <= c].
    """

    signals: np.ndarray
    planted: np.ndarray | None = None

    def scores(self, trials: Any = ALL) -> np.ndarray:
        nulls = self.nulls[:, trials]
        critical = critical_value(nulls, self.alpha)[:, None]
        if self.planted is None:
            accepted = nulls <= critical
            # The trial that sets c is no draw from below c. Counting it would lower the power by c / R.
            accepted[np.arange(len(nulls)), (nulls == critical).argmax(axis=1)] = False
            return 1 - np.exp(np.where(accepted, nulls, -np.inf))
        return self.planted[:, trials] > critical

    def probits(self, trials: Any = ALL) -> np.ndarray:
        """Of the power, which is nearly straight in the signal on this scale."""
        scores = self.scores(trials)
        edge = 1e-9 if self.planted is None else 0.25 / scores.shape[1]
        return ndtri(np.clip(scores.mean(axis=1), edge, 1 - edge))

    def signal_for(self, goal: float, trials: Any = ALL) -> float:
        margin = self.probits(trials) - ndtri(goal)
        above = _past_last(margin < 0)
        if above in (0, len(margin)):
            return math.inf if above else 0.0
        return float(np.interp(0, margin[above - 1 : above + 1], self.signals[above - 1 : above + 1]))

    def rejections(self, signal: float) -> np.ndarray:
        return self.scores()[self.signals.tolist().index(signal)]

    def merged(self, other: "Sweep") -> "Sweep":
        signals, order = np.unique(np.append(self.signals, other.signals), return_index=True)
        planted = None if self.planted is None or other.planted is None else np.vstack([self.planted, other.planted])
        nulls = np.vstack([self.nulls, other.nulls])[order]
        return Sweep(self.alpha, nulls, signals, None if planted is None else planted[order])


# (signals, number of trials) -> the sweep of the first trials.
Runner = Callable[[np.ndarray, int], Sweep]

_PILOT, _ROUNDS = 60, 30
# In probits of power: the widest gap to interpolate across, and how far the signals reach on each side of the goal.
_WIDEST_GAP, _REACH = 1.2, 0.5


def locate(run: Runner, trials: int, goal: float, signals: np.ndarray, strongest: float = math.inf) -> Sweep:
    """Run these signals, then add more, below `strongest`, until they surround the crossing closely."""
    sweep, target = run(signals[signals < strongest], trials), ndtri(goal)
    # A rate cannot show more than this, however strong the signal.
    ceiling = min(target + min(_REACH, 8 / math.sqrt(trials)), ndtri(1 - 0.5 / trials))
    for _ in range(_ROUNDS):
        probits, known = sweep.probits(), sweep.signals
        above = _past_last(probits < target)
        if probits[-1] < ceiling:
            ratio = 1.12 ** np.clip(np.ceil(target - probits[-1]), 1, 3)
            more = [min(known[-1] * ratio, (known[-1] + strongest) / 2)]
        elif probits[0] > 2 * target - ceiling or not above:
            more = [known[0] / 1.12]
        elif above < len(known) and probits[above] - probits[above - 1] > _WIDEST_GAP:
            more = np.linspace(known[above - 1], known[above], 4)[1:3].tolist()
        else:
            break
        if np.abs(known - more[0]).min() < 1e-3 * more[0]:
            break
        sweep = sweep.merged(run(np.array(more), trials))
    return sweep


def scouted(run: Runner, trials: int, goal: float, signals: np.ndarray, strongest: float = math.inf) -> Sweep:
    """The same from a poor guess: a few trials choose the signals at which all of them start."""
    pilot = min(trials, max(_PILOT, math.ceil(3 / (1 - goal))))
    rough = locate(run, pilot, goal, signals, strongest)
    above = _past_last(rough.probits() < ndtri(goal))
    return locate(run, trials, goal, rough.signals[max(above - 2, 0) : above + 1], strongest)


def _past_last(flags: np.ndarray) -> int:
    return int(np.flatnonzero(flags)[-1]) + 1 if flags.any() else 0
