"""Run each test on a batch of trials, with the shortcut that lets one noise field serve every signal.

A statistic only ever sees a field. The planted paths serve to work out, exactly, what it would return at each signal.
"""

import math
from collections.abc import Callable, Sequence
from itertools import islice

import numpy as np

from nstar.errors import InputError
from nstar.measure.resampling import critical_value
from nstar.paths import average, glrt
from nstar.paths.bayes import streamed_log_ratio
from nstar.paths.calibration import Crossings, Polynomials, Response, Sweep, locate, scouted
from nstar.paths.families import FAMILIES
from nstar.paths.fields import Fields
from nstar.paths.intersections import uniform_pairs
from nstar.paths.quadratic import Quadratic
from nstar.paths.renormalised import Renormalised
from nstar.paths.walks import NAMED

# The statistic of a field, for a test that may be tuned to the signal.
Statistic = Callable[[np.ndarray, float], float]
# The search for a Bayes test's critical signal starts at these multiples of the second-moment bound.
FIRST_GUESSES = 1.42 * 1.12 ** np.arange(4)


def glrt_responses(fields: Fields, kinds: Sequence[str], alpha: float) -> dict[str, Response]:
    lattice, paths = _gaussian(fields).lattice, [fields.paths(kind) for kind in kinds]
    nulls = np.array([glrt.largest_sum(lattice, field) for field in fields.noise("calibration")])
    critical = float(critical_value(nulls, alpha))
    signals, slopes = np.zeros((len(kinds), fields.count)), np.full((len(kinds), fields.count), np.inf)
    for trial, field in enumerate(fields.noise()):
        if glrt.largest_sum(lattice, field) <= critical:
            found = [glrt.crossing(lattice, field, nodes[trial], critical) for nodes in paths]
            signals[:, trial], slopes[:, trial] = np.transpose(found)
    return {kind: Crossings(alpha, nulls, signals[each], slopes[each]) for each, kind in enumerate(kinds)}


def average_responses(fields: Fields, kinds: Sequence[str], alpha: float) -> dict[str, Response]:
    """Scaled to null variance 1, as are the quadratic and renormalised statistics."""
    lattice = _gaussian(fields).lattice
    nulls = np.array([average.weighted_average(lattice, field) for field in fields.noise()])
    gains = [(1 / lattice.widths[lattice.coordinates(fields.paths(kind))[0]]).sum(axis=1) for kind in kinds]
    lines = np.array([np.column_stack([nulls, gain]) for gain in gains])
    return _polynomials(kinds, alpha, lines / math.sqrt(average.variance(lattice)))


def quadratic_responses(
    fields: Fields, kinds: Sequence[str], alpha: float, isotropic: bool = False
) -> dict[str, Response]:
    form, paths = Quadratic(_gaussian(fields).lattice, isotropic), [fields.paths(kind) for kind in kinds]
    fixed = {kind: form.gradient(nodes[0]) for kind, nodes in zip(kinds, paths, strict=True) if kind in NAMED}
    coefficients = np.empty((len(kinds), fields.count, 3))
    for trial, field in enumerate(fields.noise()):
        coefficients[:, trial, 0] = form(field)
        for each, (kind, nodes) in enumerate(zip(kinds, paths, strict=True)):
            gradient = fixed[kind] if kind in fixed else form.gradient(nodes[trial])
            coefficients[each, trial, 1:] = gradient @ field, gradient[nodes[trial]].sum(dtype=float) / 2
    return _polynomials(kinds, alpha, coefficients / math.sqrt(form.null_variance))


def renormalised_responses(fields: Fields, kinds: Sequence[str], alpha: float) -> list[dict[str, Response]]:
    """For P2 and for P3."""
    forms, paths = Renormalised(_gaussian(fields).lattice), [fields.paths(kind) for kind in kinds]
    found = [forms.coefficients(field, [nodes[trial] for nodes in paths]) for trial, field in enumerate(fields.noise())]
    return [_polynomials(kinds, alpha, each) for each in np.transpose(found, (1, 2, 0, 3))]


def bayes_statistic(fields: Fields, prior: str) -> Statistic:
    """log L, which is given the true signal."""
    return lambda field, signal: streamed_log_ratio(
        fields.lattice, field, *FAMILIES[fields.family].ratio(signal), prior
    )


def run_signals(
    fields: Fields, statistic: Statistic, kinds: Sequence[str], signals: np.ndarray, trials: int
) -> np.ndarray:
    """The statistic on the first trials' noise, then with each kind of path planted, as [case, signal, trial]."""
    found, paths = np.empty((1 + len(kinds), len(signals), trials)), [fields.paths(kind) for kind in kinds]
    for trial, field in enumerate(islice(fields.noise(), trials)):
        for each, signal in enumerate(signals.tolist()):
            found[0, each, trial] = statistic(field, signal)
            for case, nodes in enumerate(paths, 1):
                with fields.planted(field, trial, nodes[trial], signal):
                    found[case, each, trial] = statistic(field, signal)
    return found


def swept_response(
    fields: Fields, statistic: Statistic, kind: str | None, alpha: float, goal: float, signals: np.ndarray
) -> Sweep:
    """Near the power `goal`, and at `signals`. With no `kind`, the statistic is log L, under its own prior."""

    def run(signals: np.ndarray, trials: int) -> Sweep:
        nulls, *planted = run_signals(fields, statistic, [kind] if kind else [], signals, trials)
        return Sweep(alpha, nulls, signals, *planted)

    strongest = FAMILIES[fields.family].strongest
    if len(signals):
        return locate(run, fields.count, goal, signals, strongest)
    guesses = FIRST_GUESSES * uniform_pairs(fields.lattice).least_signal(alpha, goal)
    guesses *= min(1, 0.95 * strongest / guesses[-1])
    return (scouted if kind else locate)(run, fields.count, goal, guesses, strongest)


def _polynomials(kinds: Sequence[str], alpha: float, coefficients: np.ndarray) -> dict[str, Response]:
    return {kind: Polynomials(alpha, each[:, 0], each) for kind, each in zip(kinds, coefficients, strict=True)}


def _gaussian(fields: Fields) -> Fields:
    if fields.family != "gaussian":
        raise InputError(
            f"this test adds the signal to the noise, which needs the gaussian family, not {fields.family}"
        )
    return fields
