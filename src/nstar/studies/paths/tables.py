"""Choose the rows that each figure shows."""

import pandas as pd

_SETTINGS = ["test", "paths", "curve_to", "curve_step"]
_POLYNOMIALS = ["Q", "Q if normal", "P2", "P3"]


def without_settings(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.drop(columns=_SETTINGS, errors="ignore")


def unknown_start(rows: pd.DataFrame) -> pd.DataFrame:
    """The polynomials on their worst path, and the other tests on the edge and under the uniform prior."""
    return without_settings(rows[rows.method.isin(_POLYNOMIALS) == (rows.path == "zigzag")])


def risk(rows: pd.DataFrame) -> pd.DataFrame:
    """The risks, and the lower bounds on the critical signal."""
    return without_settings(rows[(rows.experiment == "paths-risks") | (rows.side == "lower")])


def other_graphs(rows: pd.DataFrame) -> pd.DataFrame:
    undirected = rows.experiment == "paths-undirected"
    return without_settings(rows[~undirected | ((rows.quantity == "power") & (rows.side == "measured"))])


def families(rows: pd.DataFrame) -> pd.DataFrame:
    """The bound is the same for every family, so it is shown once."""
    bound = rows[(rows.side == "lower") & (rows.family == "gaussian")].assign(family=None)
    measured = rows[(rows.side == "measured") & ((rows.quantity != "power") | (rows.n == 256))]
    return without_settings(pd.concat([measured, bound]))


def power(rows: pd.DataFrame) -> pd.DataFrame:
    """Each test has a panel, so `method` only tells simulated from exact."""
    rows = without_settings(rows[(rows.side == "measured") | (rows.a == 0)])
    return rows.assign(test=rows.method, method=rows.side.map({"exact": "exact, on any path"}))
