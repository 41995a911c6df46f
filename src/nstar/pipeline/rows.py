"""The files of results: JSON rows for one job, and CSV for an experiment or a table."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from nstar.files import atomic


def write_rows(rows: Iterable[dict[str, Any]], path: str) -> None:
    with atomic(path) as temporary:
        temporary.write_text(json.dumps(list(rows), default=lambda number: number.item()))


def read_rows(path: str) -> list[dict[str, Any]]:
    return json.loads(Path(path).read_text())


def write_csv(table: pd.DataFrame, path: str) -> None:
    with atomic(path) as temporary:
        table.to_csv(temporary, index=False, float_format="%.12g", lineterminator="\n")


def read_csv(path: str) -> pd.DataFrame:
    """Only an empty cell is missing: a method may well be called `None` or `null`."""
    return pd.read_csv(path, keep_default_na=False, na_values=[""], low_memory=False, dtype={"method": str})
