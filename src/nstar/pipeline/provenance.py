"""The `provenance` stage: what the results were made from. It has no date or host, so a rerun gives the same bytes."""

import json
import platform
import re
from importlib import metadata
from pathlib import Path
from typing import Any

from nstar.files import atomic
from nstar.pipeline.origin import checksum, project_folder, revision


def provenance(spec: dict[str, Any], inputs: list[str], outputs: list[str]) -> None:
    config, folder = spec["config"], Path(outputs[0]).parent
    record = {
        **revision(project_folder()),
        "scale": config["scale"],
        "seed": config["seed"],
        "versions": _versions(),
        "config": config,
        "areas": spec["areas"],
        "data": {name: _data_checksum(source) for name, source in config["data"].items()},
        "files": {Path(path).relative_to(folder).as_posix(): checksum(Path(path)) for path in inputs},
    }
    with atomic(outputs[0]) as temporary:
        temporary.write_text(json.dumps(record, indent=1) + "\n")


def _versions() -> dict[str, str]:
    required = [re.split(r"[^\w.-]", line)[0] for line in metadata.requires("nstar") or [] if ";" not in line]
    return {"python": platform.python_version()} | {name: metadata.version(name) for name in ["nstar", *required]}


def _data_checksum(source: str | dict[str, str] | None) -> str | None:
    if isinstance(source, dict):
        return source["sha256"].lower()
    file = Path(source or "").expanduser()
    return checksum(file) if file.is_file() else None
