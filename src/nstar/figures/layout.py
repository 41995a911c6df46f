"""The two layouts of a table.

Long: one row per value, with its labels and RESULT_COLUMNS. A table that holds nothing but n* is
published with one row per point and method instead, and a column for each bound, such as `lower: Le Cam`.
"""

from typing import Any

import pandas as pd

from nstar.columns import RESULT_COLUMNS
from nstar.errors import InputError

_N_STAR = {"value": "n_star", "low": "n_low", "high": "n_high"}
_POINT = ["experiment", "point"]
_BOUND_SIDES = ("lower", "upper", "exact")


def select(rows: pd.DataFrame, where: dict[str, Any]) -> pd.DataFrame:
    """The rows with these values, or one of these lists; `null` matches an empty cell."""
    for column, wanted in where.items():
        if column not in rows:
            raise InputError(f"where: the table has no column {column!r}, only {', '.join(rows)}")
        choices = wanted if isinstance(wanted, list) else [wanted]
        rows = rows[rows[column].isin(choices) | (rows[column].isna() & (None in choices))]
    return rows


def to_published_form(rows: pd.DataFrame) -> pd.DataFrame:
    if {"quantity", "side", *_POINT} <= set(rows) and (rows.quantity == "n_star").all():
        bounds = rows[rows.side.isin(_BOUND_SIDES)]
        if len(bounds) < len(rows) and not bounds.duplicated([*_POINT, "side", "method"]).any():
            return _bounds_as_columns(rows.drop(index=bounds.index), bounds)
    return rows.drop(columns="point", errors="ignore").dropna(axis=1, how="all")


def to_long_form(table: pd.DataFrame) -> pd.DataFrame:
    if "n_star" not in table:
        return table
    columns = [column for column in table if column.partition(": ")[0] in _BOUND_SIDES]
    rows = table.rename(columns={new: old for old, new in _N_STAR.items()}).assign(quantity="n_star", side="measured")
    labels = rows.drop(columns=[*columns, *RESULT_COLUMNS, "published", "fit"], errors="ignore")
    bounds = [
        labels.assign(quantity="n_star", side=side, method=name, value=rows[column])[rows[column].notna()]
        for column in columns
        for side, name in [column.split(": ", 1)]
    ]
    return pd.concat([rows[rows.method.notna()].drop(columns=columns), *bounds], ignore_index=True)


def _bounds_as_columns(measured: pd.DataFrame, bounds: pd.DataFrame) -> pd.DataFrame:
    unmeasured = bounds[~pd.MultiIndex.from_frame(bounds[_POINT]).isin(pd.MultiIndex.from_frame(measured[_POINT]))]
    blank = unmeasured.drop_duplicates(_POINT).drop(columns=["method", *RESULT_COLUMNS], errors="ignore")
    table = pd.concat([measured, blank], ignore_index=True)
    empty = [column for column in table if table[column].isna().all() and column not in _N_STAR]
    table = table.drop(columns=empty)
    for (side, name), bound in bounds.groupby(["side", "method"], sort=False):
        columns = {f"{side}: {name}": bound.value}
        if bound.reason.notna().any():
            columns[f"{name} is missing because"] = bound.reason
        table = table.merge(bound[_POINT].assign(**columns), on=_POINT, how="left")
    return table.drop(columns=["point", "quantity", "side"]).rename(columns=_N_STAR)
