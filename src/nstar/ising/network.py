"""A fit as users report it: named nodes, checks on the data, and bootstrap intervals."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nstar.bits import Seed
from nstar.errors import InputError
from nstar.ising.counts import Counts
from nstar.ising.estimators import Fit
from nstar.ising.learning import learn
from nstar.ising.losses import second_moments
from nstar.ising.regressions import outcomes
from nstar.ising.solver import NoOptimum
from nstar.parallel import spread_draws
from nstar.wording import listed

MIN_RESAMPLES, MAX_KEPT_NUMBERS = 40, 3 * 10**8


@dataclass(frozen=True)
class Bootstrap:
    """95% percentile intervals as [edge or node, low or high], and the share of resamples with each edge."""

    couplings: np.ndarray
    selected: np.ndarray
    strengths: np.ndarray
    influences: np.ndarray
    resamples: int


@dataclass(frozen=True)
class Network:
    """`pairs` are the edges, as column numbers. `empty_cells` are the pairs that never show one of four states."""

    names: list[str]
    fit: Fit
    samples: int
    pairs: np.ndarray
    empty_cells: np.ndarray
    bootstrap: Bootstrap | None

    @property
    def detectable(self) -> float:
        """Roughly the least |J| that the EBIC finds half of the time, between two balanced variables."""
        return math.sqrt((math.log(self.samples) + 0.5 * math.log(max(len(self.names) - 1, 1))) / self.samples)


def learn_network(
    spins: ArrayLike | Counts,
    names: Sequence[str] | None = None,
    method: str = "ebic",
    *,
    resamples: int = 0,
    rng: Seed = None,
    cores: int | None = None,
    **options: Any,
) -> Network:
    """`learn` with these options, with warnings that name the columns, and with `resamples` bootstrap refits."""
    data = spins if isinstance(spins, Counts) else Counts.from_spins(spins)
    labels = [f"V{node + 1}" for node in range(data.size)] if names is None else list(names)
    if len(labels) != data.size or data.size < 2:
        raise InputError(f"a network needs two or more columns and a name for each, not {data.size} and {len(labels)}")
    if resamples and not resamples >= MIN_RESAMPLES:
        raise InputError(f"a 95% interval needs at least {MIN_RESAMPLES} resamples, not {resamples}")
    seen, options = outcomes(data), {"keep_rare": False, **options}
    empty, separation = _empty_cells(data, seen, labels)
    try:
        fit = learn(data, method, cores=cores, warn=False, **options)
    except NoOptimum as error:
        cause = f"{method} cannot fit {labels[error.node]}: {error.cause}, or use ebic"
        raise InputError(f"{cause}. Besides, {separation}" if separation else cause) from None
    if fit.left_out:
        counts = listed(f"{labels[u]} (+1 in {seen[u, 1]} of {seen[u].sum()})" for u in fit.left_out)
        warnings.warn(f"not estimated, and given no edges, as they hardly vary: {counts}", stacklevel=2)
    if separation:
        warnings.warn(separation, stacklevel=2)
    if fit.unconverged:
        warnings.warn(
            f"the fit did not converge for {listed(labels[u] for u in fit.unconverged)}: other columns predict them "
            "perfectly in some rows, so their weights are set by a bound. The methods ebic and ridge avoid this",
            stacklevel=2,
        )
    pairs = np.argwhere(np.triu(fit.couplings))
    refit = partial(learn, method=method, start=fit, cores=1, warn=False, **options)
    bootstrap = _bootstrap(data, refit, pairs, resamples, rng, cores) if resamples else None
    return Network(labels, fit, int(seen.sum(axis=1).mean()) or 1, pairs, empty, bootstrap)


def _empty_cells(data: Counts, seen: np.ndarray, names: list[str]) -> tuple[np.ndarray, str]:
    """The pairs of varying columns whose 2x2 table has an empty cell, and what to say of them."""
    if data.nodes is not None:
        return np.empty((0, 2), int), ""
    products = second_moments(np.ascontiguousarray(data.states.T), data.counts.astype(float), data.size)
    surplus, varies = seen[:, 1] - seen[:, 0], seen.min(axis=1) > 1
    empty = np.zeros(products.shape, bool)
    for a, b in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
        empty |= data.total + a * surplus[:, None] + b * surplus + a * b * products < 2
    pairs = np.argwhere(np.triu(empty & np.outer(varies, varies), 1))
    if not len(pairs):
        return pairs, ""
    named = listed(f"({names[u]}, {names[v]})" for u, v in pairs)
    message = (
        f"these pairs never show one of their four combinations: {named}. "
        "Their weights are set by the penalty or a bound, not by the data"
    )
    if copies := dict.fromkeys(names[v] for u, v in pairs if abs(products[u, v]) == data.total):
        message += f". A duplicate or reversed column hides other edges: drop {listed(copies)} with --ignore"
    return pairs, message


def _bootstrap(data: Counts, refit: Any, pairs: np.ndarray, resamples: int, rng: Seed, cores: int | None) -> Bootstrap:
    if resamples * (len(pairs) + 2 * data.size) > MAX_KEPT_NUMBERS:
        raise InputError(f"{resamples:,} resamples of {len(pairs):,} edges are too many to keep: use fewer")

    def resample(count: int, rng: np.random.Generator) -> list[np.ndarray]:
        found = []
        for _ in range(count):
            times = rng.multinomial(data.total, data.counts / data.total)
            kept = times > 0
            again = Counts(data.size, data.states[kept], times[kept], None if data.nodes is None else data.nodes[kept])
            try:
                couplings = refit(again).couplings
            except NoOptimum:
                continue
            sums = np.abs(couplings).sum(axis=1), couplings.sum(axis=1)
            found.append(np.concatenate([couplings[tuple(pairs.T)], *sums], dtype=np.float32))
        return found

    batches = spread_draws(resample, resamples, -(-resamples // 100), rng, "bootstrap", cores)
    values = np.array([row for batch in batches for row in batch])
    if len(values) < resamples:
        problem = f"the method has no finite fit in {resamples - len(values)} of {resamples} resamples"
        if len(values) < 0.975 * resamples:
            raise InputError(f"{problem}, too many for an interval: use ebic or ridge, or raise the penalty")
        warnings.warn(f"{problem}; the intervals are from the others", stacklevel=3)
    ends = np.split(np.quantile(values, [0.025, 0.975], axis=0).T.astype(float), [len(pairs), len(pairs) + data.size])
    return Bootstrap(ends[0], (values[:, : len(pairs)] != 0).mean(axis=0), ends[1], ends[2], len(values))
