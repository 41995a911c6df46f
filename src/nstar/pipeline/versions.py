"""A job's version: a digest of its settings, its code, and the versions of all that it reads.

Snakemake compares each job with its own record of the last run. It has no record of a job that failed, or that
ended on a cluster after Snakemake was killed, and then takes any file that it finds for current. So versions run
down the chain, and a grid point's files carry theirs in their names.
"""

from collections.abc import Callable
from functools import cache
from importlib import metadata
from operator import attrgetter
from pathlib import Path

from nstar.identity import canonical, digest
from nstar.pipeline.grid import Job
from nstar.pipeline.origin import checksum
from nstar.pipeline.plan import POINT_STAGES, Plan

_NUMERICAL = ("numpy", "scipy", "numba")
_PRESENTING = ("pandas", "matplotlib")


class Versions:
    """Worked out on demand, so that one area's run reads no other area's code."""

    def __init__(self, plan: Plan, code: Callable[[Job], str] = attrgetter("code")) -> None:
        self._plan, self._code = plan, code
        self._makers = {
            file: (stage, key) for stage, jobs in plan.jobs.items() for key in jobs for file in plan.files(stage, key)
        }
        self._known: dict[tuple[str, str], str] = {}
        self._checksum = cache(checksum)

    def of(self, stage: str, key: str) -> str:
        if stage == "fetch":
            # A download is named by its checksum.
            return key
        if (stage, key) not in self._known:
            job = self._plan.jobs[stage][key]
            libraries = _installed(_NUMERICAL if stage in POINT_STAGES else _PRESENTING)
            read = [self._of_file(file) for file in self._needs(stage, key)]
            self._known[stage, key] = digest(canonical([job.spec, self._code(job), libraries, read]))
        return self._known[stage, key]

    def inputs(self, stage: str, key: str) -> list[str]:
        """The files of other jobs that this one reads. A user's file counts by its content, through the version."""
        made = [file for file in self._needs(stage, key) if file in self._makers]
        return [file.replace("{version}", self._of_file(file)) for file in made]

    def _of_file(self, file: str) -> str:
        return self.of(*self._makers[file]) if file in self._makers else self._checksum(Path(file))

    def _needs(self, stage: str, key: str) -> list[str]:
        before = {"estimate": ("sample", key.partition("/")[0]), "test": ("estimate", key)}.get(stage)
        return [*(self._plan.files(*before) if before else []), *self._plan.jobs[stage][key].needs]


@cache
def _installed(libraries: tuple[str, ...]) -> list[str]:
    return [metadata.version(name) for name in libraries]
