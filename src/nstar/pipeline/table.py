"""The `table` stage: just what one output shows."""

import importlib
from typing import Any

import pandas as pd

from nstar.errors import InputError
from nstar.figures.layout import select, to_published_form
from nstar.pipeline.rows import read_csv, write_csv


def table(spec: dict[str, Any], inputs: list[str], outputs: list[str]) -> None:
    rows = select(pd.concat(map(read_csv, inputs), ignore_index=True), spec["where"])
    if rows.empty:
        raise InputError(f"no row of the experiments matches {spec['where']}")
    if spec["function"]:
        module, name = spec["function"]
        rows = getattr(importlib.import_module(module), name)(rows)
    write_csv(to_published_form(rows), outputs[0])
