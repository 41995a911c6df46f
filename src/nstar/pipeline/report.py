"""The `report` stage: one page, with nothing outside it, of every figure, table and claim."""

import base64
import csv
import json
from collections import Counter
from pathlib import Path
from typing import Any

import jinja2

from nstar.files import atomic
from nstar.pipeline.display import read_shown

_MAX_ROWS = 200


def report(spec: dict[str, Any], inputs: list[str], outputs: list[str]) -> None:
    folder = Path(outputs[0]).parent
    areas = [_area(area, spec["outputs"], folder) for area in spec["areas"]]
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("nstar.pipeline", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    provenance = json.loads((folder / "provenance.json").read_text())
    page = environment.get_template("report.html.jinja").render(
        areas=areas, provenance=provenance, config=json.dumps(provenance["config"], indent=1), most_rows=_MAX_ROWS
    )
    with atomic(outputs[0]) as temporary:
        temporary.write_text(page, "utf-8")


def _area(area: dict[str, Any], outputs: list[dict[str, Any]], folder: Path) -> dict[str, Any]:
    with (folder / f"claims/{area['name']}.csv").open(encoding="utf-8", newline="") as stream:
        claims = list(csv.DictReader(stream))
    return area | {
        "outputs": [output | _content(output, folder) for output in outputs if output["area"] == area["name"]],
        "claims": claims,
        "verdicts": Counter(claim["verdict"] for claim in claims),
    }


def _content(output: dict[str, Any], folder: Path) -> dict[str, Any]:
    if not output["drawn"]:
        return {"table": read_shown(str(folder / f"tables/{output['name']}.csv"))}
    return {"png": base64.b64encode((folder / f"figures/{output['name']}.png").read_bytes()).decode()}
