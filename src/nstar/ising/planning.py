"""How many samples does it take? Simulate the study at growing sizes, with the estimator that will be used."""

import math
import warnings
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nstar.bits import Seed
from nstar.bounds.bound import Bound
from nstar.errors import InputError
from nstar.ising.counts import Counts
from nstar.ising.goals import Outcome, Power, Recovery
from nstar.ising.learning import learn, method_named
from nstar.ising.model import Model
from nstar.ising.network import learn_network
from nstar.ising.sampling import Sampler
from nstar.ising.solver import NoOptimum
from nstar.measure.crossing import Target, crossing, margins
from nstar.measure.mean import Mean, mean
from nstar.measure.search import locate, search
from nstar.parallel import spread

MAX_CELLS = 2 * 10**8
_STEP = 1.25
# Up to this many nodes, samples repeat so often that large sizes cost little.
_FEW_NODES = 12
_ONE_SIDED_Z = 1.6448536269514722
# n* is seldom nearer to its lower bound than this factor, so the search starts there.
_ABOVE_BOUND = 15
# A curve that stays near its target for more rungs than this is flat: one of them may pass by luck.
_FLAT_RUNGS = 6


class Point(NamedTuple):
    """The success rate at one size, the mean numbers of missed and of false edges, and the trials that raised."""

    n: int
    rate: Mean
    missed: float
    false: float
    errors: int


@dataclass(frozen=True)
class Plan:
    """`n` is the size to plan for: the least at which the goal is met with 95% confidence. None if not reached.

    `n_star` is the best estimate of where the success rate crosses its target, and [n_low, n_high] its 95%
    interval; each is None if it lies outside the sizes. `missed` and `false` give each pair's share of the
    trials at the size `errors_at`. `options` are those that `learn` was given.
    """

    status: Literal["reached", "not_reached", "at_most"]
    n: int | None
    n_star: int | None
    n_low: int | None
    n_high: int | None
    sizes: tuple[int, int]
    curve: list[Point]
    errors_at: int
    missed: dict[tuple[int, int], float]
    false: dict[tuple[int, int], float]
    bound: Bound
    bound_meaning: str
    options: dict[str, Any]
    thresholded: "Plan | None" = None


def plan(
    model: Model,
    goal: Recovery | Power | None = None,
    method: str | None = None,
    *,
    probability: float = 0.8,
    sizes: tuple[int | None, int | None] = (None, None),
    replicates: int = 200,
    rng: Seed = None,
    cores: int | None = None,
    **options: Any,
) -> Plan:
    """The n, between the two `sizes`, at which `goal` (default: exact recovery) is met with this probability.

    The sizes are by default 20 and 100,000, or 20,000 for more than 12 nodes.
    `method` and `options` go to `learn`. For recovery, a method that selects no edges gets half the weakest
    coupling as its threshold, unless one is given. One that selects is left as it is; but where its false
    edges keep it from the goal or delay it, `thresholded` holds the plan with that threshold.
    """
    goal = goal or Recovery()
    models, safe = goal.models(model), _safe_target(probability, replicates)
    most = sizes[1] or max(100_000 if model.size <= _FEW_NODES else 20_000, 10 * (sizes[0] or 0))
    ladder = _ladder(sizes[0] or min(20, most), most, model.size * max(1.0, getattr(goal, "ratio", 1.0)))
    options, generator = {"method": method or goal.default_method, **options}, np.random.default_rng(rng)
    half_weakest = float(np.abs(model.couplings[model.couplings != 0]).min(initial=np.inf) / 2)
    if isinstance(goal, Recovery) and not method_named(options["method"]).selects:
        options.setdefault("threshold", half_weakest)
    study = _Study(models, goal, ladder, options, generator, cores)
    bound, meaning = goal.bound(model, probability)
    start = min(int(np.searchsorted(ladder, _ABOVE_BOUND * np.nan_to_num(bound.value))), len(ladder) * 2 // 3)
    # What single simulated data sets are warned of is of no concern to the user.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        window, trials = _explore(study, replicates, Target(probability), safe, start)
        scores, within = study.scores(trials, window), ladder[window.start : window.stop]
        passed = margins(scores, safe)[1] >= 0
        enough = window[int(passed.argmax())] if passed.any() else None
        flat = len(window) > _FLAT_RUNGS
        if flat and enough is not None:
            enough = _confirm(study, replicates, safe, enough)
    estimate = crossing(within, scores, Target(probability))
    status: Any = "not_reached" if enough is None else "reached" if enough else "at_most"
    n = None if enough is None else ladder[enough]
    if flat:
        estimate = estimate._replace(high=max(estimate.high, n or math.inf))
    elif enough in window[1:]:
        n = math.ceil(crossing(within, scores, safe).value)
    curve = [study.point(rung) for rung in sorted(study.outcomes) if len(study.outcomes[rung]) >= replicates // 6]
    if errors := sum(point.errors for point in curve):
        warnings.warn(f"the method had no answer in {errors} trials, which count as failures", stacklevel=2)
    shown = len(ladder) - 1 if enough is None else enough
    there, thresholded = study.point(shown), None
    if (flat or enough is None) and there.false > there.missed and "threshold" not in options:
        # Two digits can be typed, and make no difference.
        effort: dict[str, Any] = {"probability": probability, "sizes": sizes, "replicates": replicates, "cores": cores}
        thresholded = plan(model, goal, rng=generator, threshold=float(f"{half_weakest:.2g}"), **effort, **options)
    return Plan(
        status,
        n,
        _whole(estimate.value, round),
        _whole(estimate.low, math.floor),
        _whole(estimate.high, math.ceil),
        (ladder[0], ladder[-1]),
        curve,
        ladder[shown],
        *study.errors(shown),
        bound,
        meaning,
        options,
        thresholded,
    )


def pilot_model(spins: ArrayLike | Counts, names: list[str] | None = None, cores: int | None = None) -> Model:
    """The edges that `ebic` finds in pilot data, with weights refitted without its shrinkage where that is possible."""
    network = learn_network(spins, names, cores=cores)
    if not len(network.pairs):
        raise InputError("no edge was found in the pilot data, so there is nothing to plan for: give --couplings")
    warnings.warn(
        f"the plan takes the pilot's {len(network.pairs)} edges for the truth. Weaker edges that the pilot missed "
        "need more samples, and weights that were selected tend to be too large",
        stacklevel=2,
    )
    refit = learn(spins, refit=True, cores=cores, warn=False)
    if refit.unconverged:
        warnings.warn("the pilot has no unpenalised fit, so its shrunken weights were used", stacklevel=2)
    return (network.fit if refit.unconverged else refit).model


class _Study:
    """Runs and remembers trials. Each has a seed of its own, so none depends on the order in which they are run."""

    def __init__(
        self,
        models: list[Model],
        goal: Recovery | Power,
        ladder: list[int],
        options: dict[str, Any],
        rng: np.random.Generator,
        cores: int | None,
    ) -> None:
        self.ladder, self._model, self._goal, self._options, self._cores = ladder, models[0], goal, options, cores
        # Bad options must stop the plan, not pass for failed trials.
        with suppress(NoOptimum):
            learn(np.ones((1, self._model.size)), warn=False, **options)
        self._samplers = [Sampler(model, rng, cores=cores) for model in models]
        self._entropy = rng.integers(2**63, size=2).tolist()
        self.outcomes: dict[int, list[Outcome]] = {}

    def scores(self, replicates: int, rungs: range) -> np.ndarray:
        for rung in rungs:
            done, n = self.outcomes.setdefault(rung, []), self.ladder[rung]
            done += spread(self._trial, [(n, k) for k in range(len(done), replicates)], f"n = {n}", self._cores)
        return np.array([[outcome.success for outcome in self.outcomes[rung][:replicates]] for rung in rungs])

    def point(self, rung: int) -> Point:
        outcomes = self.outcomes[rung]
        wrong = np.array([(len(each.missed), len(each.false)) for each in outcomes if not each.raised], float)
        missed, false = wrong.mean(axis=0) if len(wrong) else (math.nan, math.nan)
        rate = mean([outcome.success for outcome in outcomes])
        return Point(self.ladder[rung], rate, missed, false, len(outcomes) - len(wrong))

    def errors(self, rung: int) -> tuple[dict[tuple[int, int], float], dict[tuple[int, int], float]]:
        def shares(trials: list[np.ndarray]) -> dict[tuple[int, int], float]:
            tally = Counter(np.concatenate(trials).tolist()).most_common()
            return {divmod(pair, self._model.size): times / len(trials) for pair, times in tally}

        return shares([each.missed for each in self.outcomes[rung]]), shares(
            [each.false for each in self.outcomes[rung]]
        )

    def _trial(self, which: tuple[int, int]) -> Outcome:
        rng = np.random.default_rng([*self._entropy, *which])

        def draw(model: int, n: int) -> Counts:
            return Counts.from_spins(self._samplers[model].draw(n, rng))

        try:
            return self._goal.trial(self._model, draw, which[0], rng, self._options)
        except InputError:
            return Outcome(False, raised=True)


def _explore(study: _Study, replicates: int, target: Target, safe: Target, start: int) -> tuple[range, int]:
    """The rungs that decide the answer, and how many trials each of them has had."""
    rungs, few = len(study.ladder), max(replicates // 6, 8)
    centre = locate(study.scores, rungs, replicates, target, start)
    if centre == rungs - 1 and margins(study.scores(2 * few, range(centre, rungs)), target)[0, 0] < 0:
        # The largest sizes are the dearest, and more trials there would only say "no" again.
        window, trials, beside = range(centre, rungs), 2 * few, range(centre - 3, -1, -3)
    else:
        window, trials = search(study.scores, rungs, replicates, target, centre), replicates
        while window.stop < rungs and margins(study.scores(trials, window), safe)[1, -1] < 0:
            window = range(window.start, window.stop + 1)
        beside = range(window.start - 2, max(window.start - 7, -1), -2)
    for rung in beside:
        study.scores(few, range(rung, rung + 1))
    return window, trials


def _confirm(study: _Study, replicates: int, safe: Target, first: int) -> int | None:
    """The least rung from `first` up that passes twice, the second time on fresh trials."""
    for rung in range(first, len(study.ladder)):
        batches = (study.scores(done + replicates, range(rung, rung + 1))[0, done:] for done in (0, replicates))
        if all(batch.mean() >= safe.level for batch in batches):
            return rung
    return None


def _safe_target(probability: float, replicates: int) -> Target:
    """The rate that a one-sided 5% test tells from `probability`."""
    if not 0 < probability < 1:
        raise InputError(f"the probability must lie between 0 and 1, such as 0.8, not {probability}")
    if replicates < (least := max(math.ceil(5 / (1 - probability) - 1e-9), 20)):
        raise InputError(f"probability {probability:g} takes at least {least} replicates, not {replicates}")
    return Target(probability + _ONE_SIDED_Z * math.sqrt(probability * (1 - probability) / replicates))


def _ladder(least: int, most: int, cells_per_sample: float) -> list[int]:
    if not 4 <= least <= most:
        raise InputError(f"the least size must be at least 4 and at most the largest, not {least} and {most}")
    if most * cells_per_sample > MAX_CELLS:
        raise InputError(f"for this model the largest size is {int(MAX_CELLS / cells_per_sample):,}, not {most:,}")
    steps = math.ceil(math.log(most / least) / math.log(_STEP))
    return sorted({round(size) for size in np.geomspace(least, most, steps + 1)})


def _whole(size: float, rounding: Any) -> int | None:
    return int(rounding(size)) if 0 < size < math.inf else None
