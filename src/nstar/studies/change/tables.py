"""The change tables in the shapes that readers want."""

import pandas as pd

_SCENARIO = ["deleted", "weight", "field", "n1", "n2"]


def regimes(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[["nodes", "changes", "degree", "weight", "method", "quantity", "side", "value", "reason"]]


def least_cost(rows: pd.DataFrame) -> pd.DataFrame:
    wide = rows.pivot_table(index=["nodes", "changes", "degree"], columns="quantity", values="value", sort=False)
    return wide.reset_index()


def rejections(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.assign(null=rows.equal.fillna("distributions"))
    columns = [*_SCENARIO, "method", "null", "quantity", "value", "low", "high", "trials", "errors"]
    return rows[columns].rename(columns={"quantity": "statistic", "value": "rejection_rate"})


def audit(rows: pd.DataFrame) -> pd.DataFrame:
    columns = ["method", "quantity", "value", "points", "nodes", "degree", "changes", "beta"]
    return rows[columns].rename(columns={"method": "theorem"})


def matching(rows: pd.DataFrame) -> pd.DataFrame:
    """n*, and the one risk curve that is run whole."""
    return rows[(rows.quantity == "n_star") | (rows.experiment == "change-pairs-risk")]
