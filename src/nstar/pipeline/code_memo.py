"""Digests of code, kept between runs: parsing every module is a quarter of a run that has nothing to do."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from nstar.files import atomic
from nstar.pipeline.grid import Job

_PACKAGE = Path(__file__).parent.parent


class CodeMemo:
    """Any change to any source file discards all that was kept."""

    def __init__(self, file: Path) -> None:
        self._file, self._sources, self._grown = file.absolute(), _sources(), False
        self._digests: dict[str, str] = {}
        with suppress(OSError, ValueError):
            self._digests = json.loads(file.read_bytes()).get(self._sources, {})

    def digest(self, job: Job) -> str:
        name = " ".join(job.modules)
        if name not in self._digests:
            self._digests[name], self._grown = job.code, True
        return self._digests[name]

    def save(self) -> None:
        if self._grown and _sources() == self._sources:
            with suppress(OSError), atomic(self._file) as temporary:
                temporary.write_text(json.dumps({self._sources: self._digests}))


def _sources() -> str:
    files = sorted(file for file in _PACKAGE.rglob("*") if file.suffix in (".py", ".csv") and file.is_file())
    named = (bytes(file.relative_to(_PACKAGE)) + file.read_bytes() for file in files)
    return hashlib.sha256(b"\0".join(named)).hexdigest()
