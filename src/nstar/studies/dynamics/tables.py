"""The dynamics tables. Published values join ours only here, after everything is measured."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import linregress

CURVE = ["graph", "regime", "sampler", "method"]
# The exponents k of the theorems, in m = O(exp(k beta d)).
THEOREMS = {("M", "D-RISE"): 2, ("M", "D-RPLE"): 4, ("iid", "RISE"): 6}
_PUBLISHED_SAMPLERS = ("metropolis", "metropolis_sweep")


def against_coupling(rows: pd.DataFrame) -> pd.DataFrame:
    """With the published points, and the fitted exponential of each of our curves."""
    rows = _with_published(rows, ["coupling", "active"], "left")
    for _, curve in rows[rows.side == "measured"].groupby(CURVE):
        fitted = _in_fit_range(curve)
        if len(fitted) > 1:
            line = linregress(fitted.beta, np.log(fitted.value))
            rows.loc[fitted.index, "fit"] = np.exp(line.intercept + line.slope * fitted.beta)
    return rows


def active(rows: pd.DataFrame) -> pd.DataFrame:
    """The three curves at the couplings of the active one, and the bound for chosen states."""
    rows = _with_published(rows, ["coupling", "active"], "left")
    rows = rows[rows.beta.isin(rows.beta[rows.regime == "active"])]
    return rows[(rows.side == "measured") | (rows.regime == "active")]


def against_penalty(rows: pd.DataFrame) -> pd.DataFrame:
    """The authors' grid of constants is finer than ours; their other points are kept, with no value of ours."""
    curves = rows[rows.side == "measured"].groupby([*CURVE, "beta"], as_index=False)[["experiment", "point"]].first()
    rows = _with_published(rows, ["penalty"], "outer")
    theirs = rows[rows.side.isna()].drop(columns=["experiment", "point"]).merge(curves)
    rows = pd.concat([rows[rows.side.notna()], theirs.assign(side="measured", quantity="n_star")], ignore_index=True)
    return rows.sort_values(["experiment", "point", "method", "c"], ignore_index=True)


def exponents(rows: pd.DataFrame) -> pd.DataFrame:
    """The least-squares slope k of ln m* against beta d, over the authors' range of beta."""
    found = []
    for (graph, regime, sampler, method), curve in rows[rows.side == "measured"].groupby(CURVE, sort=False):
        fitted, published = _in_fit_range(curve), _published_fit(curve)
        line = (
            linregress(fitted.beta * (4 if graph.startswith("lattice") else 3), np.log(fitted.value))
            if len(fitted) > 1
            else None
        )
        found.append(
            {"graph": graph, "regime": regime, "sampler": sampler, "method": method, "points": len(fitted)}
            | {"beta_min": fitted.beta.min(), "beta_max": fitted.beta.max()}
            | {
                "exponent": line and round(line.slope, 3),
                "stderr": round(line.stderr, 3) if line and len(fitted) > 2 else None,
            }
            | {"published": published.published.max() if sampler in _PUBLISHED_SAMPLERS else None}
            | {
                "whole_range": (fitted.beta.min(), fitted.beta.max())
                == (published.beta_min.max(), published.beta_max.max())
            }
            | {"theorem": THEOREMS.get((regime, method))}
        )
    return pd.DataFrame(found)


def neurons(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows[["method", "quantity", "i", "j", "value", "recording"]]
    unshown = (rows.method == "RISE") & rows.quantity.isin(["field", "correlation"])
    unshown |= (rows.method == "fields only") & rows.quantity.isin(["field", "coupling"])
    return rows[~unshown].drop_duplicates()


def _with_published(rows: pd.DataFrame, series: list[str], how: str) -> pd.DataFrame:
    published = _read("published_sizes.csv")
    published = published[published.series.isin(series)].drop(columns="series")
    return rows.merge(published, on=[*CURVE, "c", "beta"], how=how)


def _published_fit(curve: pd.DataFrame) -> pd.DataFrame:
    return _read("published_exponents.csv").merge(curve[["graph", "regime", "method"]][:1])


def _in_fit_range(curve: pd.DataFrame) -> pd.DataFrame:
    published, curve = _published_fit(curve), curve[curve.value.notna()]
    return curve[curve.beta.between(published.beta_min[0], published.beta_max[0])] if len(published) else curve


def _read(name: str) -> pd.DataFrame:
    return pd.read_csv(Path(__file__).with_name(name), comment="#")
