"""What Gangrade, Nazer and Saligrama state, and what our own tests promise, against this run."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.stats import linregress

from nstar.ising.change.theorems import LEARNING, THEOREM_1, THEOREM_2
from nstar.studies.claim import Claim, Tables, at_least, at_most, close
from nstar.studies.series import exponent, slope, values_along

_LEVEL, _LEVEL_ERRORS = 0.05, 3


def claims(tables: Tables) -> Iterator[Claim]:
    yield from _theorems(tables)
    yield from _ensembles(tables)
    yield from _detectors(tables)
    yield from _errata(tables["change-errata"])


def _sizes(rows: pd.DataFrame, method: str, x: str) -> pd.Series:
    """One method's n* against x."""
    return values_along(rows, x, method=method, quantity="n_star")


def _rate(curve: pd.Series) -> float:
    """The slope of log n between the last two points."""
    return slope(curve.index[-2:], np.log(curve.iloc[-2:]))


def _theorems(tables: Tables) -> Iterator[Claim]:
    audit = tables["change-audit"]
    ratios = audit[audit.quantity == "least_ratio"].set_index("theorem")
    for number, name in enumerate((THEOREM_1, THEOREM_2), 1):
        statement = f"{name}: the least ratio of the exact second-moment bound to it, at {ratios.points[name]} points."
        yield at_least(f"change.theorem{number}", statement, 1, ratios.value[name])
    rows = tables["change-weights"]
    rows = rows[rows.degree == rows.degree.min()]
    first, degree = _sizes(rows, THEOREM_1, "weight"), rows.degree.min()
    statement = "Fig. 1a: for small weights the bound falls as a power of the weight; its exponent."
    yield close("change.small-weights", statement, -2, exponent(first[first.index < 0.05]), 0.01)
    statement = f"Fig. 1a: for large weights it grows as exp(k weight), k = 2 (d - 1 - sqrt(8 d)) at d = {degree:g}."
    expected = 2 * (degree - 1 - math.sqrt(8 * degree))
    yield close("change.large-weights", statement, expected, _rate(_sizes(rows, THEOREM_2, "weight")), 1e-6)
    both = pd.concat([tables["change-weights"], tables["change-degrees"]])
    sides = both[both.quantity == "n_star"].pivot_table(index=["degree", "weight"], columns="method", values="value")
    statement = "Fig. 1: structure learning's upper bound lies above every lower bound; the least ratio."
    yield at_least("change.bounds-ordered", statement, 1, (sides.pop(LEARNING) / sides.max(axis=1)).min())
    cost = tables["change-least-cost"].sort_values("degree")
    statement = "Remark 3: the least cost is c (d / log d)^2 log(p / Delta) or more; c at the last d over the first."
    yield at_least("change.least-cost", statement, 1, cost.n_min_over_rate.iloc[-1] / cost.n_min_over_rate.iloc[0])
    statement = "Fig. 1: the regime changes near weight = log d / d; their ratio at the largest d."
    yield close("change.transition", statement, 1, cost.weight_times_d_over_log_d.iloc[-1], 0.5)


def _ensembles(tables: Tables) -> Iterator[Claim]:
    rows = tables["change-pairs-by-nodes"]
    for changes, part in rows.groupby("changes"):
        curve = _sizes(part, "optimal test", "nodes")
        fit = linregress(np.log(curve.index), curve).rvalue if len(curve) > 2 else math.nan
        statement = f"Remark 1: the optimal n* grows as log p; its correlation with log p at Delta = {changes}."
        yield at_least(f"change.log-p.{changes}", statement, 0.99, fit)

    rows = tables["change-cliques-by-weight"]
    optimal, printed = _sizes(rows, "optimal test", "weight"), _sizes(rows, THEOREM_2, "weight")
    statement = "Remark 2: the optimal n* grows exponentially in beta, at Theorem 2's rate or more; its rate."
    yield at_least("change.exponential", statement, _rate(printed), _rate(optimal))
    statement = "Ours: on cold cliques the optimal n* meets the total-variation bound; their ratio at the largest beta."
    ratio = optimal.iloc[-1] / _sizes(rows, "total variation", "weight").iloc[-1]
    error = rows[(rows.method == "optimal test") & (rows.quantity == "n_star")].sort_values("weight").iloc[-1]
    yield close("change.total-variation", statement, 1, ratio, (error.high - error.low) / error.value)

    rows = tables["change-cliques-by-changes"]
    block, scattered = (rows[rows.ensemble == layout] for layout in ("block", "scattered"))
    statement = "Theorem 2's factor 1 / Delta is real on the paper's ensemble: the optimal n*'s exponent in Delta."
    yield close("change.one-over-delta.block", statement, -1, exponent(_sizes(block, "optimal test", "changes")), 0.15)
    statement = "Ours: the factor is not tight for the class; the exponent of the scattered cliques' lower bound."
    yield at_least(
        "change.one-over-delta.class", statement, -0.5, exponent(_sizes(scattered, "second moment", "changes"))
    )


def _detectors(tables: Tables) -> Iterator[Claim]:
    rows = tables["change-one-edge"]
    direct = _sizes(rows[rows.task == "locate"], "KLIEP", "degree")
    statement = "Remark 3: direct change estimation does depend on d; its n* at the largest d over that at the least."
    yield at_least("change.direct", statement, 2, direct.iloc[-1] / direct.iloc[0])

    rates = tables["change-permutation"]
    rates = rates.assign(excess=(rates.rejection_rate - _LEVEL) / np.sqrt(_LEVEL * (1 - _LEVEL) / rates.trials))
    same_couplings = rates[(rates.deleted == 0) & (rates.weight == rates.weight.iloc[0])]
    for name, null, part in (
        ("equal", "every test holds its 5% level for equal models", same_couplings[same_couplings.field == 0]),
        ("fields", "compare holds it when only the fields differ", same_couplings[same_couplings.null == "couplings"]),
    ):
        statement = f"Ours: {null}; the largest excess, in standard errors."
        yield at_most(f"change.level.{name}", statement, _LEVEL_ERRORS, part.excess.max())


def _errata(rows: pd.DataFrame) -> Iterator[Claim]:
    value, point = rows.set_index("quantity").value, rows.iloc[0]
    at = f"p = {point.nodes:g}, d = {point.degree}, Delta = {point.changes}"

    statement = (
        'Theorem 2 with "log 1 + floor" read as printed, over the upper bound, at p = 1e15. It is log(1 + floor).'
    )
    yield at_most("change.erratum.brackets", statement, 1, value.literal_over_learning, "erratum")
    for way in ("floor", "ceiling"):
        statement = f"A hole of sqrt(2d) nodes removes d edges: the degrees in 11..1000 at which its {way} falls short."
        yield at_most(f"change.erratum.hole-{way}", statement, 0, value[f"short_holes_{way}"], "erratum")
    statement = "One node more mends the hole: the least exact bound over Theorem 2's then. We use the least full hole."
    yield at_least("change.erratum.hole-roomy", statement, 1, value.roomy_hole_ratio, "erratum")
    statement = f"The clique ensemble has p / Delta alternatives: their number over that, at {at}."
    yield close("change.erratum.groups", statement, 1, value.groups_over_stated, 0.1, "erratum")
    statement = "Theorem 1 should extend to Delta <= p / 2: its value there, which must be positive to say anything."
    yield at_least("change.erratum.extension", statement, 0, value.theorem1_at_half, "erratum")
    statement = "Remark 2's exponent is 2 beta d (1 - c / sqrt(d)) with c = 8^(-1/2): Theorem 2's c at d = 1000."
    yield close("change.erratum.remark2", statement, 8**-0.5, value.remark2_constant, 0.1, "erratum")
    statement = "Learning succeeds with probability above delta: n at 0.99 over n at 0.01. It must be 1 - delta."
    yield at_least("change.erratum.delta", statement, 1, value.surer_over_less_sure, "erratum")
    statement = "The bounds differ by O(d Delta exp(4 beta sqrt(2d)) / sinh^2 alpha): k in the further exp(k beta)."
    yield close("change.erratum.gap", statement, 0, value.gap_excess_rate, 0.01, "erratum")
    statement = "Fig. 1b's flat branch disappears for weights above 1: the weight at which Theorem 2 wins at d = 11."
    yield at_most("change.erratum.flat-branch", statement, 1, value.flat_branch_ends, "erratum")
