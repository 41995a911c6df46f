"""Is there a path of raised values in this array, and where?"""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from nstar.bits import Seed
from nstar.errors import InputError
from nstar.measure.resampling import p_value
from nstar.parallel import spread_draws
from nstar.paths import average, decoding
from nstar.paths.dependence import examine, long_memory
from nstar.paths.glrt import largest_sum
from nstar.paths.layout import Layout, strip
from nstar.paths.noise import fill_normal
from nstar.paths.resampling import MAX_COLUMNS, Resampler, column_shifts, row_permutations, spread_over
from nstar.wording import listed

MAX_CELLS = 5 * 10**7
# Cells times resamples, weighted by the statistic's cost: about an hour on one core.
MAX_WORK = 10**12
_CHOICES = {
    "statistic": ("glrt", "bayes", "was", "quadratic", "p2", "p3"),
    "null": ("auto", "permute", "shift", "gaussian"),
    "standardise": ("none", "robust", "rank"),
    "sign": ("high", "low"),
    "layout": ("strip", "lattice"),
}
_BATCH = 16


@dataclass(frozen=True)
class Detection:
    """`values` is the array as tested: standardised, and negated for a low path. `path` is the best one's columns.

    `path_mean` is no estimate of the signal, since the best path in pure noise averages about `null_path_mean`.
    `posterior` is there if `mu` was given.
    """

    statistic: float
    p_value: float
    path: np.ndarray
    null: str
    resampled: np.ndarray
    path_mean: float
    null_path_mean: float
    values: np.ndarray
    posterior: np.ndarray | None


def detect(
    array: ArrayLike,
    *,
    max_step: int = 1,
    start: int | None = None,
    sign: str = "high",
    standardise: str = "robust",
    statistic: str = "glrt",
    mu: float | None = None,
    null: str = "auto",
    layout: str = "strip",
    resamples: int = 999,
    rng: Seed = None,
    cores: int | None = None,
) -> Detection:
    """Test for a path with one cell in each row. NaN marks a missing cell. docs/commands/path.md has the options."""
    _check_options(statistic=statistic, null=null, standardise=standardise, sign=sign, layout=layout)
    raw = _checked_array(array) * (1 if sign == "high" else -1)
    graph = _layout(raw, layout, max_step, start)
    _check_request(graph, statistic, mu, null, resamples)
    rng, values = np.random.default_rng(rng), standardised(raw, standardise)
    null = _choose_null(graph, raw, null, rng)

    # The largest sum is found in single precision, so an array in its own units is brought near 0 and 1 first.
    centre, scale = 0.0, 1.0
    if standardise == "none" and statistic == "glrt" and null != "gaussian" and not np.isnan(graph.pack(values)).any():
        centre = float(np.nanmedian(values))
        scale = float(np.nanmax(np.abs(values - centre)))
    tested = (values - centre) / scale
    if np.nanmax(np.abs(tested)) > 1e15:
        raise InputError("some values are over 1e15 times the noise: mark them as missing, or use --standardise rank")
    measure, resample = _measure(graph, statistic, mu), _resampler(tested, null, standardise)

    def batch(count: int, rng: np.random.Generator) -> list[tuple[float, float]]:
        fields = (graph.pack(resample(rng)) for _ in range(count))
        return [(best := largest_sum(graph, field), measure(field) if measure else best) for field in fields]

    sums, resampled = np.concatenate(spread_draws(batch, resamples, _BATCH, rng, "resampling", cores)).T
    rounded = graph.pack(np.nan_to_num(tested).astype(np.float32))
    chance = float(p_value(measure(rounded) if measure else largest_sum(graph, rounded), resampled))

    field, sums = graph.pack(np.nan_to_num(values)), sums * scale + centre * graph.rows
    path = decoding.best_path(graph, field)
    total = float(field[graph.nodes(path)].sum())
    return Detection(
        statistic=measure(field) if measure else total,
        p_value=chance,
        path=path,
        null=null,
        resampled=resampled if measure else sums,
        path_mean=total / graph.rows,
        null_path_mean=float(sums.mean()) / graph.rows,
        values=values,
        posterior=decoding.posterior(graph, field, mu) if mu else None,
    )


def standardised(array: np.ndarray, method: str) -> np.ndarray:
    """`robust` uses the median and the MAD of all cells; `rank` gives normal scores, with ties at their mean rank."""
    if method == "none":
        return array
    present = ~np.isnan(array)
    values = array[present]
    if method == "rank":
        _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
        scores = np.full(array.shape, np.nan)
        scores[present] = ndtri((np.cumsum(counts) - counts / 2) / len(values))[which]
        return scores
    centre = np.median(values)
    scale = 1.4826 * np.median(np.abs(values - centre))
    if scale == 0:
        raise InputError("over half of the cells are equal, so the robust scale is 0: use --standardise rank or none")
    return (array - centre) / scale


def _choose_null(layout: Layout, array: np.ndarray, asked: str, rng: np.random.Generator) -> str:
    scores = standardised(array, "rank")
    found = examine(layout, scores, row_permutations(scores), rng)
    null = asked if asked != "auto" else "shift" if found.within else "permute"
    unmet = found.across
    if null == "shift":
        unmet = examine(layout, scores, column_shifts(scores), rng).across + long_memory(layout, scores)
    if asked != "auto":
        if faults := unmet + (found.within if null != "shift" else []):
            warnings.warn(f"the p-value may be too small: --null {null} ignores {listed(faults)}", stacklevel=3)
    elif unmet:
        raise InputError(
            f"away from the best path the array shows {listed(unmet)}, from its noise or from further paths, "
            "so no null is known to be valid: whiten or thin the array, or accept a p-value that may be too small "
            f"with --null {null}"
        )
    elif null == "shift":
        warnings.warn(
            f"the noise shows {listed(found.within)}, so the null shifts whole columns. It has less power than "
            "permuting rows, and none against a path that stays in one column",
            stacklevel=3,
        )
    return null


def _resampler(values: np.ndarray, null: str, standardise: str) -> Resampler:
    if null != "gaussian":
        return row_permutations(values) if null == "permute" else column_shifts(values)
    present = ~np.isnan(values)

    def draw(rng: np.random.Generator) -> np.ndarray:
        noise = np.empty(np.count_nonzero(present), np.float32)
        fill_normal(noise, rng)
        return spread_over(present, standardised(noise, standardise).astype(np.float32, copy=False))

    return draw


def _measure(layout: Layout, statistic: str, mu: float | None) -> Callable[[np.ndarray], float] | None:
    """None for the GLRT, whose largest sum is computed in any case."""
    if statistic == "bayes" and mu:
        return lambda field: decoding.log_ratio(layout, field, mu)
    if statistic == "was":
        return lambda field: average.weighted_average(layout, field) / math.sqrt(average.variance(layout))
    if statistic == "quadratic":
        from nstar.paths.quadratic import Quadratic

        form = Quadratic(layout, dtype=float)
        return lambda field: form(field) / math.sqrt(form.null_variance)
    if statistic in ("p2", "p3"):
        from nstar.paths.renormalised import Renormalised

        forms = Renormalised(layout, dtype=float)
        return lambda field: float(forms(field)[int(statistic == "p3")])
    return None


def _check_options(**options: str) -> None:
    for name, value in options.items():
        if value not in _CHOICES[name]:
            raise InputError(f"{name} must be one of {', '.join(_CHOICES[name])}, not {value!r}")


def _checked_array(array: ArrayLike) -> np.ndarray:
    try:
        values = np.ma.filled(np.ma.asarray(array).astype(float, casting="same_kind", order="C"), np.nan)
    except (TypeError, ValueError):
        raise InputError("the array must hold real numbers, in rows of equal length") from None
    if values.ndim != 2 or min(values.shape) < 2:
        raise InputError(f"the array needs at least 2 rows and 2 columns, not the shape {values.shape}")
    if values.size > MAX_CELLS or values.shape[1] > MAX_COLUMNS:
        raise InputError(f"the limits are {MAX_CELLS:,} cells and {MAX_COLUMNS:,} columns: crop or bin the array")
    if np.isinf(values).any():
        row, column = np.argwhere(np.isinf(values))[0] + 1
        raise InputError(f"row {row}, column {column} is infinite: give it a finite value, or NaN if it is missing")
    if np.isnan(values).all():
        raise InputError("every cell is missing, so there is nothing to test")
    if np.nanmin(values) == np.nanmax(values):
        raise InputError("the array is constant, so there is nothing to test")
    return values


def _layout(array: np.ndarray, kind: str, max_step: int, start: int | None) -> Layout:
    rows, columns = array.shape
    if max_step < 1:
        raise InputError(f"the largest step must be at least 1, not {max_step}")
    layout = strip(rows, columns, max_step)
    if kind == "lattice":
        layout = Layout(rows, columns - rows + 1, growth=1, left=0, right=1)
        if layout.first < 1 or not np.isnan(array[~layout.inside]).all():
            raise InputError("in a lattice each row has one cell more than the row above, and is empty to their right")
        if max_step != 1:
            raise InputError("in a lattice a step keeps its column or moves one to the right: leave out --max-step")
    if start is not None and not 0 <= start < layout.first:
        raise InputError(f"the start must be a column from 0 to {layout.first - 1}, not {start}")
    return replace(layout, start=start)


def _check_request(layout: Layout, statistic: str, mu: float | None, null: str, resamples: int) -> None:
    if mu is not None and not 0 < mu < 1e6:
        raise InputError(f"mu must be above 0 and below 1e6, not {mu}; for a low path use --sign low")
    if statistic == "bayes" and mu is None:
        raise InputError("the Bayes statistic needs the signal, in standardised units: give --mu")
    if statistic not in ("glrt", "bayes") and (not layout.growth or layout.start is not None):
        raise InputError(f"the statistic {statistic} needs --layout lattice, and takes no --start")
    if statistic == "was" and null != "gaussian":
        raise InputError("permuting a row leaves its average unchanged, so the statistic was needs --null gaussian")
    if resamples < 1:
        raise InputError(f"there must be at least one resample, not {resamples}")
    span = layout.left + layout.right + 1
    cost = {"glrt": 1, "bayes": 4 * span}.get(statistic, 10)
    if layout.size * (resamples * cost + 30 * span) > MAX_WORK:
        raise InputError("this would take over an hour: use fewer --resamples, a smaller --max-step or a smaller array")
