"""Writes the checkout's commit into the wheel, for provenance.json."""

import json
import runpy
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class RevisionHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        origin = runpy.run_path(str(Path(self.root, "src/nstar/pipeline/origin.py")))
        self._folder = tempfile.TemporaryDirectory()
        file = Path(self._folder.name, origin["REVISION_FILE"])
        file.write_text(json.dumps(origin["revision"](Path(self.root))))
        build_data["force_include"][str(file)] = f"nstar/project/{file.name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._folder.cleanup()
