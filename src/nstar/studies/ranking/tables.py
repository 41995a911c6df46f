"""The ranking outputs' tables, from the experiments' rows."""

import numpy as np
import pandas as pd

from nstar.measure.mean import Z95

_ENDS = ["value", "low", "high"]


def by_items(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.rename(columns={"samples": "n"})


def odd_ballots(rows: pd.DataFrame) -> pd.DataFrame:
    """The crossing and its interval, each raised to the next odd number, beside the bounds."""
    rows = rows.assign(quantity="n_star")
    measured = rows.side == "measured"
    rows.loc[measured, _ENDS] = next_odd(rows.loc[measured, _ENDS])
    return rows


def next_odd(sizes: pd.DataFrame | pd.Series) -> pd.DataFrame | pd.Series:
    return 2 * np.ceil((sizes - 1) / 2) + 1


def scaled_queries(rows: pd.DataFrame) -> pd.DataFrame:
    rows = by_items(rows)
    scaled = rows[[*_ENDS, "stderr"]].div(rows.n * np.log(rows.n), axis=0)
    return rows.assign(**scaled, quantity="queries_per_n_ln_n")


def costs(rows: pd.DataFrame) -> pd.DataFrame:
    """The medians, and the exponent b = 1 + the slope of ln C(2k, k) on ln n, for the window k that was needed."""
    rows, exponents = by_items(rows), []
    for (beta, r), curve in rows[rows.quantity == "log_window_states"].groupby(["beta", "r"], sort=False):
        centred = np.log(curve.n) - np.log(curve.n).mean()
        weights = centred / (centred**2).sum()
        value, stderr = 1 + weights @ curve.value, np.linalg.norm(weights * curve.stderr)
        row = {"beta": beta, "r": r, "inverse_beta_r": 1 / (beta * r), "quantity": "exponent", "stderr": stderr}
        ends = {"value": value, "low": value - Z95 * stderr, "high": value + Z95 * stderr}
        exponents.append(curve.iloc[0][["experiment", "side"]].to_dict() | row | ends)
    table = pd.concat([rows[rows.quantity != "log_window_states"], pd.DataFrame(exponents)], ignore_index=True)
    return table.assign(method=table.r.map("r = {:g}".format))


def baselines(rows: pd.DataFrame) -> pd.DataFrame:
    """One row for each point and method, with each quantity and the ends of its interval as columns."""
    keys = ["n", "r", "beta", "method"]
    table = by_items(rows)[[*keys, "errors"]].drop_duplicates().sort_values(keys[:3], kind="stable")
    for quantity, part in by_items(rows).groupby("quantity", sort=False):
        names = {"value": quantity, "low": f"{quantity}_low", "high": f"{quantity}_high"}
        table = table.merge(part[[*keys, *_ENDS]].rename(columns=names), how="left")
    return table
