"""The `bound` stage: a point's bounds and exact values."""

from typing import Any

from nstar.pipeline.rows import write_rows
from nstar.pipeline.trials import Setup


def bound(spec: dict[str, Any], inputs: list[str], outputs: list[str]) -> None:
    fields = ("method", "quantity", "side", "value", "reason")
    bounds = Setup(**spec).call("bounds")
    write_rows((each.columns | {name: getattr(each, name) for name in fields} for each in bounds), outputs[0])
