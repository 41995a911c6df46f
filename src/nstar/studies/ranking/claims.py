"""What the ranking slides state, and what the bounds derived here imply, against this run."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from nstar.measure.mean import Z95
from nstar.studies.claim import STANDARD_ERRORS, Claim, Tables, at_least, at_most, close
from nstar.studies.ranking import baselines
from nstar.studies.ranking.tables import next_odd
from nstar.studies.series import exponent, rows_with, slope, values_along


def claims(tables: Tables) -> Iterator[Claim]:
    yield from _failure(pd.concat([tables["ranking-failure"], tables["ranking-ballots"]]))
    yield from _ballots(tables["ranking-ballots"])
    yield from _queries(tables["ranking-fresh-noise"])
    yield from _lasting(tables["ranking-lasting-noise"])
    yield from _mallows(tables["ranking-mallows-places"])
    yield from _cost(tables["ranking-cost"])
    yield from _baselines(tables["ranking-methods"])


def _measured(rows: pd.DataFrame, quantity: str) -> pd.DataFrame:
    return rows_with(rows, quantity=quantity, side="measured")


def _powers(rows: pd.DataFrame, by: list[str], x: str = "samples") -> pd.Series:
    return pd.Series([exponent(values_along(curve, x), fewest=3) for _, curve in rows.groupby(by)], dtype=float)


def _failure(rows: pd.DataFrame) -> Iterator[Claim]:
    point, rates = ["experiment", "n", "beta", "samples"], _measured(rows, "failure")
    upper = rows[(rows.quantity == "failure") & (rows.side == "upper") & (rows.value < 1)]
    both = rates[rates.method == "Kemeny"].merge(upper[point].assign(bound=upper.value.to_numpy()))
    # Half a trial of slack, for rates at which a single failure is already rare.
    above = (both.value - both.bound - 0.5 / both.trials) / np.sqrt(both.bound * (1 - both.bound) / both.trials)
    statement = "The Kemeny order fails no more often than the union bound: the largest excess, in standard errors."
    yield at_most("ranking.failure.upper", statement, STANDARD_ERRORS, above.max())
    by_method = rates.pivot_table(index=point, columns="method", values="value").dropna()
    late = by_method[by_method["Kemeny"] <= 0.1].groupby(["n", "beta"]).mean()
    statement = "Where the Kemeny order fails at most 10% of the time, mean rank fails more: the least ratio of means."
    yield at_least("ranking.failure.mean-rank", statement, 1, (late["mean rank"] / late["Kemeny"]).min())


def _ballots(rows: pd.DataFrame) -> Iterator[Claim]:
    sizes = _measured(rows, "n_star").set_index(["n", "beta"])
    bounds = rows[rows.quantity == "ballots"].pivot_table(index=["n", "beta"], columns="method", values="value")
    least = sizes.value - STANDARD_ERRORS / Z95 * (sizes.value - sizes.low)
    most = next_odd(sizes.value + STANDARD_ERRORS / Z95 * (sizes.high - sizes.value))
    inside = (most - bounds["disjoint swaps"] >= 0) & (bounds["union over pairs"] - least >= 0)
    statement = f"Points, of {len(sizes)}, whose ballots needed are over 4 standard errors outside the sharp bounds."
    yield at_most("ranking.ballots.between", statement, 0, int((~inside).sum()))
    sizes = sizes.reset_index()
    statement = "The ballots needed grow as 1 / beta^2 for small beta: the slope at n = 100, beta <= 0.7."
    warm = values_along(sizes, "beta", n=100).loc[:0.7]
    yield close("ranking.ballots.beta", statement, -2, exponent(warm, fewest=3), 0.15)
    curve = sizes[sizes.beta == 1]
    growth = slope(np.log(curve.n), curve.value, fewest=4)
    statement = "The ballots needed grow as ln n / ln cosh(beta / 2): the slope on ln n at beta = 1, over that rate."
    yield close("ranking.ballots.n", statement, 1, growth * math.log(math.cosh(0.5)), 0.2)


def _queries(rows: pd.DataFrame) -> Iterator[Claim]:
    failures, queries = _measured(rows, "failure"), _measured(rows, "queries")
    statement = f"Repeated queries find the order with probability 0.9999: wrong orders in {failures.trials.sum():.0f}."
    yield at_most("ranking.queries.right", statement, 1, round(failures.value @ failures.trials))
    means = queries.pivot_table(index=["samples", "eps"], columns="method", values="value")
    for fewer, more in (("posterior insertion", "merge sort"), ("merge sort", "tree walk")):
        statement = f"Our {fewer} asks less than our {more} at every size measured: the largest ratio."
        yield at_most(f"ranking.queries.{fewer.split()[0]}", statement, 1, (means[fewer] / means[more]).max())
    statement = "Queries grow as 1 / eps^2: the slope at n = 256, eps <= 0.25, of the method farthest from it."
    slopes = _powers(queries.query("samples == 256 and eps <= 0.25"), ["method"], "eps")
    yield close("ranking.queries.eps", statement, -2, max(slopes, key=lambda power: abs(power + 2)), 0.25)


def _lasting(rows: pd.DataFrame) -> Iterator[Claim]:
    large = rows[rows.samples >= 400]
    yield from _dislocations("lasting", large[large.method == "polish"], ["p"], "the polished order of a tournament")
    counted = _measured(large[large.method == "win count"], "mean_dislocation")
    statement = "Sorting by wins alone misplaces an item by order sqrt(n): the mean power of n."
    yield close("ranking.lasting.win-count", statement, 0.5, _powers(counted, ["p"]).mean(), 0.1)
    asked = _measured(large[large.method == "few queries"], "queries")
    statement = "Insertion needs far fewer than all pairs: the largest power of n in its queries (ours is n log^2 n)."
    yield at_most("ranking.lasting.queries", statement, 1.5, _powers(asked, ["p"]).max())


def _mallows(rows: pd.DataFrame) -> Iterator[Claim]:
    single = rows[(rows.samples >= 400) & (rows.method == "one ballot")]
    yield from _dislocations("mallows", single, ["beta"], "one Mallows ballot")
    best = _measured(rows[rows.method != "mean rank"], "mean_dislocation")
    by_ballots = best.pivot_table(index=["beta", "samples"], columns="r", values="value")
    statement = "The Kemeny order's mean dislocation falls as ballots are added: its largest change."
    yield at_most("ranking.mallows.ballots", statement, 0, by_ballots.diff(axis=1).max(axis=None))


def _dislocations(name: str, rows: pd.DataFrame, by: list[str], what: str) -> Iterator[Claim]:
    statement = f"The summed dislocation of {what} is O(n): the largest power of n in sum / n, from n = 400."
    yield at_most(f"ranking.{name}.sum", statement, 0.1, _powers(_measured(rows, "mean_dislocation"), by).max())
    # ln n itself has a local power near 0.15 on this range.
    statement = f"The largest dislocation of {what} is O(log n): its largest power of n, from n = 400."
    yield at_most(f"ranking.{name}.largest", statement, 0.3, _powers(_measured(rows, "largest_dislocation"), by).max())


def _cost(table: pd.DataFrame) -> Iterator[Claim]:
    states, exponents = _measured(table, "states_per_item"), _measured(table, "exponent")
    statement = "The exact optimum takes polynomial time: the median power of n in the states, from n = 200."
    power = 1 + _powers(states[states.n >= 200], ["beta", "r"], "n").median()
    yield close("ranking.cost.polynomial", statement, 1, power, 0.3)
    statement = "The window's exponent b rises with 1 / (beta r): their correlation."
    correlation = exponents.value.corr(exponents.inverse_beta_r) if len(exponents) >= 6 else math.nan
    yield at_least("ranking.cost.exponent", statement, 0.5, correlation)
    weak, strong = (states.query(point).set_index("n").value for point in ("beta == 0.05", "beta == 0.2 and r == 5"))
    statement = (
        "The product beta r sets the cost, as b = 1 + O(1 / (beta r)) suggests: the median ratio of the states at "
        "(beta, r) = (0.05, 25) to those at (0.2, 5), whose product is smaller."
    )
    yield at_most("ranking.cost.product", statement, 1, (weak / strong).dropna().median(), "erratum")


def _baselines(table: pd.DataFrame) -> Iterator[Claim]:
    ratios, shares = _measured(table, "score_ratio"), _measured(table, "optimal")
    bounds = ratios.method.isin(baselines.BOUNDS)
    statement = "No method beats the certified optimum: the least mean ratio of scores."
    yield at_least("ranking.baselines.optimum", statement, 1, ratios.value[~bounds].min())
    statement = "The cycle and pair bounds are at most the optimum: the largest mean ratio."
    yield at_most("ranking.baselines.bounds", statement, 1, ratios.value[bounds].max())
    exact = ratios.method.isin([baselines.BRANCHING, baselines.PROGRAMME])
    statement = "Branch and bound, where it finishes, and the integer programme are exact: the largest mean ratio."
    yield at_most("ranking.baselines.exact", statement, 1, ratios.value[exact].max())
    nodes = _measured(table, "nodes").pivot_table(index=["samples", "r"], columns="beta", values="value")
    statement = "Branch and bound is fast only on concentrated ballots: nodes at the least beta over the greatest."
    yield at_least("ranking.baselines.nodes", statement, 10, (nodes.iloc[:, 0] / nodes.iloc[:, -1]).max())
    statement = (
        "The windowed programme finds the optimum exactly: its least share of optimal answers with k = 5. "
        "The statement needs a window that holds the optimum, and the programme cannot tell when it does not."
    )
    share = shares.value[shares.method == baselines.WINDOW].min()
    yield at_least("ranking.baselines.window", statement, 1, share, "erratum")
    statement = "Likelihood equals consensus only for one common beta: how often the generalised centre is optimal."
    yield at_most(
        "ranking.baselines.likelihood", statement, 0.99, shares.value[shares.method == baselines.GENERALISED].mean()
    )
