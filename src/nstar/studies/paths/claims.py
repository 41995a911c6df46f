"""What Chatterjee and Zeitouni state, against this run. No claim fits an exponent in log n: it only doubles here."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import ndtri

from nstar.paths.walks import NAMED
from nstar.studies.claim import STANDARD_ERRORS, Claim, Tables, at_least, at_most, close, verdict
from nstar.studies.series import exponent, rows_with, values_along

_SIGNAL = "critical_signal"
_LARGE = 1024


def claims(tables: Tables) -> Iterator[Claim]:
    known, unknown = tables["paths-known"], tables["paths-unknown"]
    unknown = unknown[unknown.a == 1]
    curves = tables["paths-curves"]
    yield from _known_start(known)
    yield from _unknown_start(known, unknown)
    yield from _moments(pd.concat([unknown, curves]))
    yield from _calibration(pd.concat([known, unknown, curves, tables["paths-families"], tables["paths-undirected"]]))
    yield from _worst_paths(curves)
    yield from _risk(tables["paths-risks"])
    yield from _predictability(tables["paths-profile"], known)
    yield from _other_graphs(tables["paths-tree"], tables["paths-dimension"], tables["paths-undirected"])
    signals = rows_with(tables["paths-families"], quantity=_SIGNAL, method="Bayes", n=256).value
    statement = "Other exponential families behave alike: largest over smallest Bayes critical signal at n = 256."
    yield at_most("paths.families", statement, 1.5, signals.max(skipna=False) / signals.min())


def _signals(table: pd.DataFrame, method: str, path: str | None = None) -> pd.Series:
    """Critical signals by n."""
    return values_along(table, "n", quantity=_SIGNAL, method=method, **({"path": path} if path else {"side": "exact"}))


def _late_exponent(signals: pd.Series) -> float:
    return exponent(signals) if signals.index.max() >= _LARGE else math.nan


def _known_start(table: pd.DataFrame) -> Iterator[Claim]:
    bound, bayes = _signals(table, "second moment", "uniform"), _signals(table, "Bayes", "uniform")
    glrt, edge, was = _signals(table, "GLRT", "uniform"), _signals(table, "GLRT", "edge"), _signals(table, "WAS")
    ratios = pd.concat([bayes / bound, glrt / bayes, edge / glrt, was / edge])
    statement = "At every n, bound < Bayes < GLRT (uniform prior) < GLRT (edge) < WAS: least ratio of neighbours."
    yield at_least("paths.order", statement, 1, ratios.min(skipna=False))
    statement = "The GLRT is not optimal: its critical signal over the Bayes test's, uniform prior, largest n."
    yield at_least("paths.glrt.not-optimal", statement, 1.05, (glrt / bayes).iloc[-1])
    statement = "On its worst path the GLRT's critical signal levels off, near the limit of its null mean per row."
    yield close("paths.glrt.levels-off", statement, 0.87, edge.iloc[-1] if edge.index[-1] >= _LARGE else math.nan, 0.04)
    statement = "Under the uniform prior the threshold falls like n^(-1/4): slope of the Bayes test's critical signal."
    yield close("paths.uniform.bayes-slope", statement, -0.275, _late_exponent(bayes), 0.03)
    statement = "Under the uniform prior the threshold falls like n^(-1/4): slope of the second-moment bound."
    yield close("paths.uniform.bound-slope", statement, -0.25, _late_exponent(bound), 0.02)
    statement = "With a known start the threshold of WAS vanishes: its value at the largest n over that at the least."
    yield at_most("paths.was.known-start", statement, 0.95, was.iloc[-1] / was.iloc[0])
    n = was.index[-1]
    variance = (2 * ndtri(0.95) / was.iloc[-1]) ** 2
    statement = f"The variance of WAS is log n (it is the harmonic number H_n), at n = {n}."
    yield close("paths.was.variance", statement, math.log(n), variance, 0.01, "erratum")


def _unknown_start(known: pd.DataFrame, table: pd.DataFrame) -> Iterator[Claim]:
    was, edge = _signals(table, "WAS"), _signals(table, "GLRT", "edge")
    q, p2, p3 = (_signals(table, method, "zigzag") for method in ("Q", "P2", "P3"))
    statement = "With an unknown start WAS loses its power: critical signal at the largest n over that at the least."
    yield close("paths.was.unknown-start", statement, 1, was.iloc[-1] / was.iloc[0], 0.01)
    statement = "Q gains with n from an unknown start: critical signal at the largest n over that at the least."
    yield at_most("paths.q.gains", statement, 1, q.iloc[-1] / q.iloc[0])
    statement = "Renormalising does not pay yet at n = 64: P2's critical signal over Q's."
    yield at_least("paths.p2.small", statement, 1, (p2 / q).get(64, math.nan))
    statement = (
        f"Renormalising lowers the threshold: the largest ratio of P2's critical signal to Q's from n = {_LARGE}."
    )
    yield at_most("paths.p2.large", statement, 1, (p2 / q).loc[_LARGE:].max())
    statement = "Renormalising twice beats Q at n = 4096: P3's critical signal over Q's."
    yield at_most("paths.p3.against-q", statement, 1, (p3 / q).get(4096, math.nan))
    statement = (
        "A second renormalisation does not pay at these sizes: geometric mean of P3's critical signal over P2's."
    )
    yield at_least("paths.p3.against-p2", statement, 1, math.exp(np.log(p3 / p2).mean()))
    rivals = [each / edge for each in (was, q, p2, p3)] + [_signals(known, "WAS") / _signals(known, "GLRT", "edge")]
    statement = (
        "The GLRT loses only asymptotically. At every n here it beats WAS, Q, P2 and P3 even on its worst path: "
        "least ratio of their critical signals to its own."
    )
    yield at_least("paths.glrt.finite-n", statement, 1, pd.concat(rivals).min(skipna=False))


def _moments(table: pd.DataFrame) -> Iterator[Claim]:
    rows = table[table.quantity.isin(["mean", "variance"]) & (table.path == "zigzag")]
    measured, exact = rows_with(rows, side="measured"), rows_with(rows, side="exact")
    nulls = rows_with(measured, signal=0)
    keys = ["experiment", "point", "method", "quantity", "signal"]
    planted = measured.merge(exact[keys].assign(exact=exact.value))
    both = pd.concat([nulls.assign(exact=1.0 * (nulls.quantity == "variance")), planted])
    for method, moments in both.groupby("method", sort=False):
        statement = f"{method} has its exact means and variances: largest of {len(moments)} gaps, in standard errors."
        gaps = (moments.value - moments.exact).abs() / moments.stderr
        yield at_most(f"paths.moments.{method}", statement, STANDARD_ERRORS, gaps.max())
    last = rows_with(planted, method="Q", n=planted.n.max()).groupby("quantity").first()
    n = int(planted.n.max())
    statement = f"The mean of Q_n is mu^2 n log n (it is 2 mu^2 n (H_n - 1)): measured over printed, at n = {n}."
    mean = 2 * n * (1 / np.arange(2, n + 1)).sum() * last.value["mean"] / last.exact["mean"]
    yield close("paths.q.mean", statement, 1, mean / (n * math.log(n)), 0.25, "erratum")
    statement = (
        "Q_n's variance on a path approaches the null's only in the limit: their exact ratio on the zigzag "
        f"at mu = 1.4 and n = {n}."
    )
    yield at_least("paths.q.variance", statement, 1.25, 1 + 1.4**2 * (last.exact["variance"] - 1))


def _calibration(table: pd.DataFrame) -> Iterator[Claim]:
    sizes = rows_with(table, quantity="size")
    # The critical value is simulated too, which doubles the variance.
    gaps = (sizes.value - sizes.alpha).abs() / np.sqrt(2 * sizes.alpha * (1 - sizes.alpha) / sizes.trials)
    statement = f"Each test has its level on fresh nulls: largest of {len(sizes)} gaps, in standard errors."
    yield at_most("paths.size", statement, STANDARD_ERRORS, gaps.max())
    was = rows_with(table, quantity=_SIGNAL, method="WAS")
    exact = rows_with(was, side="exact")
    both = was[(was.side == "measured") & (was.path == "zigzag")].merge(
        exact[["experiment", "point"]].assign(exact=exact.value)
    )
    statement = "Simulation finds the exact critical signal of WAS: largest gap, in standard errors."
    yield at_most("paths.was.exact", statement, STANDARD_ERRORS, ((both.value - both.exact).abs() / both.stderr).max())
    yield at_most("paths.errors", "Rows for which a test raised an error.", 0, float((table.errors > 0).sum()))


def _worst_paths(table: pd.DataFrame) -> Iterator[Claim]:
    expected = {"GLRT": "edge", "Bayes": "edge", "Q": "zigzag", "P2": "zigzag", "P3": "zigzag"}
    for (a, n, method), rows in rows_with(table, quantity=_SIGNAL, side="measured").groupby(["a", "n", "method"]):
        if method == "WAS":
            continue
        path = expected.get(method, "saw" if n >= 256 else "bend")
        # A censored signal sorts last, as the worst.
        rows = rows.sort_values("value")
        named = rows[rows.path.isin(NAMED)]
        worst, usual, overall = named.iloc[-1], rows[rows.path == path].iloc[0], rows.iloc[-1]
        error = 3 * math.hypot(worst.stderr, usual.stderr)
        yield Claim(
            f"paths.worst.{method}.a{a:g}".replace(" ", "-"),
            f"The worst named path for {method} at a = {a:g} and n = {n}, up to ties. With the priors, the worst of "
            f"the tested paths is {overall.path} ({overall.value:.3f}).".replace("(nan)", "(never detected)"),
            f"{path} ({usual.value:.3f})",
            f"{worst.path} ({worst.value:.3f})",
            error,
            verdict(bool(worst.value - usual.value <= error)),
        )


def _risk(table: pd.DataFrame) -> Iterator[Claim]:
    rows = rows_with(table, side="measured").pivot_table(
        index=["n", "signal"], columns="method", values=["value", "stderr"]
    )
    value, stderr = rows["value"], rows["stderr"]
    # Where errors are rare, their own count understates their variance.
    spread = np.sqrt(np.maximum(stderr["errors on uniform"] ** 2, value["Bayes risk"] / table.trials.max()))
    gaps = (value["Bayes risk"] - value["errors on uniform"]).abs() / np.hypot(stderr["Bayes risk"], spread)
    statement = "P_0(L >= 1) + P_prior(L < 1) = E_0 min(1, L): largest gap, in standard errors."
    yield at_most("paths.risk.identity", statement, STANDARD_ERRORS, gaps[value["Bayes risk"] > 0.02].max())
    statement = (
        "The worst-case risk of the test L >= 1 is its Bayes risk, and so the minimax risk (the Bayes risk is only "
        "a lower bound): its largest excess on the edge path."
    )
    excess = (value["errors on edge"] - value["Bayes risk"]).max()
    yield close("paths.risk.minimax", statement, 0, excess, 0.1, "erratum")


def _predictability(table: pd.DataFrame, known: pd.DataFrame) -> Iterator[Claim]:
    gain = _signals(known, "second moment", "hm") / _signals(known, "second moment", "uniform")
    statement = "A less predictable prior gives a stronger bound: least ratio to the uniform prior's."
    yield at_least("paths.hm.bound", statement, 1, gain.min())
    statement = "Its advantage grows with n: that ratio at the largest n over that at the least."
    yield at_least("paths.hm.growth", statement, 1, gain.iloc[-1] / gain.iloc[0])
    meetings = rows_with(table, quantity="meetings").set_index("prior").value
    statement = "Less predictable walks meet less often: mean meetings over those of uniform walks."
    yield at_most("paths.hm.meetings", statement, 1, meetings["hm"] / meetings["uniform"])
    upper = rows_with(table, side="upper")
    both = table[table.side != "upper"].merge(upper[["quantity", "prior", "k"]].assign(bound=upper.value))
    ratios = (both.value / both.bound).groupby(both.quantity).max()
    statement = "The low-predictability walk stays under its profile bound: largest ratio."
    yield at_most("paths.hm.profile", statement, 1, ratios["profile"])
    statement = "P(N > k) <= B theta^floor(k / B): largest ratio of a tail to the bound."
    yield at_most("paths.lemma", statement, 1, ratios["tail"])
    statement = "The lemma as printed, P(N > k) <= B theta^(k / B): with B = n, theta is 0, so P(N > 1) would be 0."
    tail = rows_with(table, quantity="tail", prior="uniform", against="zigzag", k=1).value.iloc[0]
    yield at_most("paths.lemma.printed", statement, 0, tail, "erratum")


def _other_graphs(tree: pd.DataFrame, dimension: pd.DataFrame, undirected: pd.DataFrame) -> Iterator[Claim]:
    statement = "On the binary tree the threshold does not vanish: the GLRT's critical signal against sqrt(2 log 2)."
    yield close("paths.tree", statement, math.sqrt(2 * math.log(2)), _signals(tree, "GLRT").iloc[-1], 0.02)
    bounds = rows_with(dimension, side="lower").pivot_table(index="n", columns="dimension", values="value")
    kept = bounds.iloc[-1] / bounds.iloc[-3]
    statement = "In 4 and 5 dimensions the threshold does not vanish: share of the bound left after n grows fourfold."
    yield at_least("paths.dimension", statement, 0.95, kept.loc[4:].min())
    rows = rows_with(undirected, side="measured")
    means = rows_with(rows, quantity="mean", signal=1).pivot_table(index="method", columns="path", values="value")
    for method in ("WAS", "isotropic Q"):
        statement = f"The test also serves undirected paths: mean of {method} on them over its mean on a directed one."
        ratio = means.undirected[method] / means.zigzag[method]
        yield at_least(f"paths.undirected.{method}".replace(" ", "-"), statement, 1, ratio)
