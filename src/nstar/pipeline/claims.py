"""The claims stages: each area's checkable statements, and the check that every area shares."""

import importlib
from dataclasses import asdict
from typing import Any

import pandas as pd

from nstar.columns import RESULT_COLUMNS
from nstar.measure.mean import Z95
from nstar.pipeline.rows import read_csv, write_csv
from nstar.studies.claim import STANDARD_ERRORS, Claim, verdict

_COLUMNS = ["id", "source", "statement", "expected", "measured", "tolerance", "verdict"]


def area_claims(spec: dict[str, Any], inputs: list[str], outputs: list[str]) -> None:
    frames = list(map(read_csv, inputs))
    found = lower_bounds_hold(spec["area"], frames[: len(spec["experiments"])])
    if spec["module"]:
        # The user's own methods have no say in what the source document claims.
        frames = [rows[~rows.method.isin(spec["added"])] if "method" in rows else rows for rows in frames]
        tables = dict(zip(spec["experiments"] + spec["outputs"], frames, strict=True))
        found += importlib.import_module(spec["module"]).claims(tables)
    rows = [
        {key: f"{value:.6g}" if isinstance(value, float) else value for key, value in asdict(claim).items()}
        for claim in found
    ]
    write_csv(pd.DataFrame(rows).assign(source=spec["source"]).reindex(columns=_COLUMNS), outputs[0])


def claims(spec: dict[str, Any], inputs: list[str], outputs: list[str]) -> None:
    write_csv(pd.concat(pd.read_csv(path, dtype=str, keep_default_na=False) for path in inputs), outputs[0])


def lower_bounds_hold(area: str, experiments: list[pd.DataFrame]) -> list[Claim]:
    """No claim if nothing in the area has both a value and a lower bound."""
    pairs = pd.concat([pd.DataFrame({"below": []}), *map(_against_bounds, experiments)])
    if pairs.empty:
        return []
    below = pairs[pairs.below.astype(bool)]
    measured = f"{len(below)} of {len(pairs)}"
    if len(below):
        first = below.iloc[0]
        measured += f", first {first.method} under {first.bound_name} in {first.experiment}, point {first.point:.0f}"
    statement = "No measured or exact value lies below a lower bound by more than its error."
    tolerance = f"{STANDARD_ERRORS} standard errors"
    return [Claim(f"{area}.lower-bounds", statement, 0, measured, tolerance, verdict(below.empty))]


def _against_bounds(rows: pd.DataFrame) -> pd.DataFrame:
    """Each value beside each lower bound that agrees with it in every label that the bound has."""
    values = rows[rows.side.isin(["measured", "exact"])]
    bounds = rows[(rows.side == "lower") & rows.value.notna()]
    labels = [column for column in rows if column not in RESULT_COLUMNS and column != "method"] + ["quantity"]
    pairs = [values[:0].assign(bound_name="", bound_value=0.0)]
    for _, alike in bounds.groupby([bounds[label].notna() for label in labels]):
        keys = [label for label in labels if pd.notna(alike[label].iloc[0])]
        pairs.append(values.merge(alike[keys].assign(bound_name=alike.method, bound_value=alike.value), on=keys))
    joined = pd.concat(pairs, ignore_index=True)
    error = ((joined.high - joined.value) / Z95).fillna(joined.stderr).fillna(0)
    # Trials that all scored 0 have no spread, yet a score of 1 may have been too rare to show.
    error = error.mask((joined.value == 0) & (error == 0) & (joined.side == "measured"), Z95 / joined.trials)
    # A censored n* has no value, only the ends of its interval.
    ceiling = (joined.value + STANDARD_ERRORS * error).fillna(joined.high)
    return joined.assign(below=ceiling < joined.bound_value - 1e-9 * joined.bound_value.abs())
