"""The `collect` stage: all rows of one experiment, labelled with their point and method."""

from typing import Any

import pandas as pd

from nstar.columns import RESULT_COLUMNS
from nstar.pipeline.rows import read_rows, write_csv


def collect(spec: dict[str, Any], inputs: list[str], outputs: list[str]) -> None:
    rows = []
    files = {path.rpartition("/points/")[2].rpartition("/bounds/")[2].partition(".")[0]: path for path in inputs}
    for number, cell in enumerate(spec["cells"]):
        point = {"experiment": spec["name"], "point": number, **dict(cell["point"])}
        for key, labels in cell["tests"] + ([[cell["bound"], []]] if cell["bound"] else []):
            rows += [point | dict(labels) | row for row in read_rows(files[key])]
    table = pd.DataFrame(rows)
    labels = [column for column in table if column not in RESULT_COLUMNS]
    write_csv(table.reindex(columns=[*labels, *RESULT_COLUMNS]), outputs[0])
