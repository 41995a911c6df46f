"""The permutation test of two groups' networks: refit both on other splits of the pooled rows."""

import math
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nstar.bits import Seed
from nstar.errors import Forewarning, InputError
from nstar.ising.change.corrections import CORRECTIONS, adjust
from nstar.ising.change.prevalence import Tests, prevalence_tests
from nstar.ising.change.splits import Pool
from nstar.ising.counts import Counts
from nstar.ising.estimators import Fit
from nstar.ising.learning import check_size, learn
from nstar.ising.solver import NoOptimum
from nstar.measure.resampling import critical_value, p_value, reaches, resamples_needed
from nstar.parallel import spread_draws
from nstar.wording import listed

LEVEL = 0.05
NULLS = ("couplings", "distributions")
MAX_PERMUTATIONS, MAX_NODES = 10**6, 1000
# With fewer of a value in all, no split gives both groups the two that a fit needs.
_MIN_POOLED = 4
_UNEQUAL = 3
# Differences in prevalence too small to be significant already distort uniform splits, so a hint of one must do.
_HINT = 0.5
_BATCHES, _SMALLEST_BATCH, _BATCH_NUMBERS = 50, 20, 10**7


@dataclass(frozen=True)
class Comparison:
    """Everything is on the -1/+1 scale, and `nodes` and `pairs` are column numbers.

    statistic, p_value: the largest difference in a coupling, and the global test on it.
    couplings: both groups' estimates, as [group, u, v]; zero for a variable that was left out.
    edges: one test for each row of `pairs`.
    strengths: one test of sum_v |J_uv| for each of `nodes`, the variables that were compared.
    strength, strength_p: each group's sum of |J| over all pairs, and the test on their difference.
    prevalence: one test of the share of +1 for every column.
    shifted: whether the splits kept the groups' difference in prevalence, instead of being uniform.
    null_statistics: `statistic` in each split; infinite where a fit failed.
    """

    statistic: float
    p_value: float
    couplings: np.ndarray
    pairs: np.ndarray
    edges: Tests
    nodes: np.ndarray
    strengths: Tests
    strength: tuple[float, float]
    strength_p: float
    prevalence: Tests
    sizes: tuple[int, int]
    shifted: bool
    null_statistics: np.ndarray

    @property
    def critical_difference(self) -> float:
        """The global test rejects at the 5% level if an estimated coupling differs by more than this."""
        enough = len(self.null_statistics) >= resamples_needed(LEVEL)
        return float(critical_value(self.null_statistics, LEVEL)) if enough else math.inf


def compare(
    first: ArrayLike | Counts,
    second: ArrayLike | Counts,
    method: str = "ridge",
    *,
    permutations: int = 999,
    paired: bool = False,
    correction: str = "max",
    edges: Sequence[tuple[int, int]] | None = None,
    null: str = "couplings",
    names: Sequence[str] | None = None,
    rng: Seed = None,
    cores: int | None = None,
    **options: Any,
) -> Comparison:
    """Do two arrays of -1/+1, with the same columns, come from models with different couplings?

    `method` and `options` go to `learn`, which is rerun on every split. If `paired`, row i of both is one
    person. `edges` limits the edge tests and their `correction` to these pairs of columns.

    Uniform splits are exact for equal distributions, but reject too often if the fields differ much. So with
    null="couplings", at any hint that a prevalence differs, the splits are drawn so as to keep that
    difference, which holds the level approximately. null="distributions" always draws them uniformly.
    """
    _check(permutations, correction, null)
    whole = Pool.of(first, second, paired)
    if whole.size > MAX_NODES:
        raise InputError(f"at most {MAX_NODES:,} variables can be compared, not {whole.size:,}")
    check_size(whole.size, method)
    names = [f"column {node}" for node in range(whole.size)] if names is None else names
    nodes = _comparable(whole, names)
    pool, tested = whole.on(nodes), _tested(edges, nodes, whole.size)
    fit: Callable[..., Fit] = partial(learn, method=method, warn=False, cores=1, **options)
    try:
        # The pooled fit favours no split, so every fit may start from it.
        fit = partial(fit, start=fit(pool.groups(pool.total)[0]))
        fits = [fit(group) for group in pool.groups(pool.first)]
    except NoOptimum as error:
        raise InputError(f"{method} cannot fit {names[nodes[error.node]]}: {error.cause}, or use ridge") from None
    _warn_of_design(pool, permutations, len(tested[0]), correction)
    if unsettled := sorted({*fits[0].unconverged, *fits[1].unconverged}):
        warnings.warn(
            f"{method} has no finite fit for {listed(names[node] for node in nodes[unsettled])} in one group: "
            "their largest couplings mean only 'large'. The ridge method always has a fit",
            stacklevel=2,
        )
    fitted = np.array([each.couplings for each in fits])
    seen, seen_tops = _differences(fitted, tested)
    prevalence = prevalence_tests(whole)
    shift = pool.field_shift() if null == "couplings" and prevalence.p_adjusted[nodes].min() <= _HINT else None

    def resample(count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        found, tops = np.full((count, len(seen)), np.inf), np.full((count, len(seen_tops)), np.inf)
        for k, split in enumerate(pool.draw(count, rng, shift)):
            with suppress(NoOptimum):
                found[k], tops[k] = _differences([fit(group).couplings for group in pool.groups(split)], tested)
        return reaches(seen, found).sum(axis=0, dtype=np.int32), tops

    batch = min(-(-_BATCH_NUMBERS // (len(seen) + len(pool.total))), -(-permutations // _BATCHES))
    batches = spread_draws(resample, permutations, max(batch, _SMALLEST_BATCH), rng, "permutations", cores)
    raw = sum((reached for reached, _ in batches), np.ones(len(seen))) / (permutations + 1)
    largest, total, top_edge, top_node = np.vstack([tops for _, tops in batches]).T
    if failed := int(np.isinf(largest).sum()):
        warnings.warn(
            f"{method} has no finite fit in {failed} of {permutations} splits. They count as larger than the observed "
            "difference, which raises every p-value; the ridge method always has a fit",
            stacklevel=2,
        )

    def family(values: np.ndarray, part: slice, tops: np.ndarray) -> Tests:
        adjusted = _against(seen[part], tops) if correction == "max" else adjust(raw[part], correction)
        return Tests(values[0], values[1], raw[part], adjusted)

    couplings, strengths = np.zeros((2, whole.size, whole.size)), np.abs(fitted).sum(axis=2)
    couplings[:, nodes[:, None], nodes] = fitted
    return Comparison(
        statistic=float(seen_tops[0]),
        p_value=float(p_value(seen_tops[0], largest)),
        couplings=couplings,
        pairs=nodes[np.transpose(tested)],
        edges=family(fitted[:, *tested], slice(-len(nodes)), top_edge),
        nodes=nodes,
        strengths=family(strengths, slice(-len(nodes), None), top_node),
        strength=(strengths[0].sum() / 2, strengths[1].sum() / 2),
        strength_p=float(p_value(seen_tops[1], total)),
        prevalence=prevalence,
        sizes=pool.sizes,
        shifted=shift is not None,
        null_statistics=largest,
    )


def _differences(
    couplings: Sequence[np.ndarray] | np.ndarray, tested: tuple[np.ndarray, np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """The two groups' differences in each tested edge and then each node's strength, and four summaries.

    These are the largest over all pairs, that in global strength, and the largest over tested edges and over nodes.
    """
    gaps, strengths = np.abs(couplings[0] - couplings[1]), (np.abs(couplings[0]) - np.abs(couplings[1])).sum(axis=1)
    edges, nodes = gaps[tested], np.abs(strengths)
    return np.concatenate([edges, nodes]), np.array([gaps.max(), abs(strengths.sum()) / 2, edges.max(), nodes.max()])


def _against(seen: np.ndarray, maxima: np.ndarray) -> np.ndarray:
    parts = np.array_split(seen, -(-len(seen) * len(maxima) // 10**7))
    return np.concatenate([p_value(part, maxima[:, None]) for part in parts if len(part)])


def _check(permutations: int, correction: str, null: str) -> None:
    if not 1 <= permutations <= MAX_PERMUTATIONS:
        raise InputError(f"permutations must be from 1 to {MAX_PERMUTATIONS:,}, not {permutations:,}")
    for name, value, known in (("correction", correction, CORRECTIONS), ("null", null, NULLS)):
        if value not in known:
            raise InputError(f"unknown {name} {value!r}: choose from {', '.join(known)}")


def _comparable(pool: Pool, names: Sequence[str]) -> np.ndarray:
    """The variables with enough of both values. Pooled counts decide, so that every split is treated alike."""
    if min(pool.sizes) < _MIN_POOLED:
        raise InputError(f"each group needs at least {_MIN_POOLED} rows, not {pool.sizes[0]} and {pool.sizes[1]}")
    ups = np.array([pool.first, pool.total - pool.first, pool.total]) @ (pool.spins > 0)
    rarer = np.minimum(ups, np.array([*pool.sizes, sum(pool.sizes)])[:, None] - ups)
    kept = rarer[2] >= _MIN_POOLED
    if kept.sum() < 2:
        raise InputError(f"comparing takes two variables that have each value at least {_MIN_POOLED} times")
    for marked, what in (
        (~kept, f"left out, as their rarer value occurs fewer than {_MIN_POOLED} times in both groups together"),
        (kept & (rarer[:2].min(axis=0) < 2), "constant or nearly so in one group, which says nothing of their edges"),
    ):
        if marked.any():
            counts = (f"{names[u]} (+1 in {ups[0, u]} and {ups[1, u]} rows)" for u in np.flatnonzero(marked).tolist())
            warnings.warn(f"variables {what}: {listed(counts)}", stacklevel=3)
    return np.flatnonzero(kept)


def _tested(edges: Sequence[tuple[int, int]] | None, nodes: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The two ends of each edge to test, as places in `nodes`."""
    wanted = np.full((size, size), edges is None)
    for u, v in [] if edges is None else edges:
        if u == v or not (0 <= u < size and 0 <= v < size):
            raise InputError(f"an edge joins two different columns from 0 to {size - 1}, not {u} and {v}")
        wanted[u, v] = wanted[v, u] = True
    ends, others = np.nonzero(np.triu(wanted[np.ix_(nodes, nodes)], 1))
    if not len(ends):
        raise InputError("no edge is left to test: name one between variables that are not constant or rare")
    return ends, others


def _warn_of_design(pool: Pool, permutations: int, edges: int, correction: str) -> None:
    tests = 1 if correction in ("max", "none") else edges
    if tests / (permutations + 1) > LEVEL:
        which = "a p-value" if tests == 1 else f"one changed edge of {edges}, adjusted by {correction},"
        warnings.warn(
            f"with {permutations} permutations {which} cannot get below {min(tests / (permutations + 1), 1):.3g}; "
            f"level {LEVEL} needs {resamples_needed(LEVEL / tests)} permutations"
            + (", or the max correction" * (tests > 1)),
            Forewarning,
            stacklevel=3,
        )
    if max(pool.sizes) >= _UNEQUAL * min(pool.sizes):
        warnings.warn(
            f"the groups have {pool.sizes[0]} and {pool.sizes[1]} rows. The smaller group limits the power, and "
            "finding no difference does not show that the networks are equal",
            stacklevel=3,
        )
