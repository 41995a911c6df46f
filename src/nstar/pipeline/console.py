"""What a run prints: progress at a readable pace, and each failure as one line."""

import logging
import re
import time
from typing import Any

from snakemake.logging import logger
from snakemake.settings.enums import Quietness
from snakemake_interface_common.exceptions import WorkflowError
from snakemake_interface_logger_plugins.common import LogEvent

_STEPS, _SECONDS = 20, 30
_CHATTER = re.compile(
    r"Select jobs|Execute \d+ jobs|Finished jobid|Using shell|Rules claiming|Group jobs: inactive|Assuming unrestricted"
    r"|Job rate limit|Shutting down|Complete log|Exiting because|Cleaning up SLURM|Elapsed time"
)
_REWORDED = {
    re.compile(r"^\s*nstar: (.*)", re.MULTILINE): r"\1",
    re.compile(r"No rule to produce (.*?) \(if you use"): r"'\1' is no area or output; --list-target-rules lists them",
    re.compile(
        r"Write-protected output.*?affected files:\s*([^\n]*)", re.DOTALL
    ): r"cannot replace \1: it is read-only",
    re.compile(
        "Directory cannot be locked"
    ): "another run holds this folder, or was killed; if none is running, --unlock it",
}


class Stop(WorkflowError):
    """A failure that the user can act on from its message alone."""

    def __init__(self, message: str) -> None:
        super().__init__(f"nstar: {message}")


def tidy(workflow: Any) -> None:
    """Only for a run of our own Snakefile that is quiet about rules, as our profiles are."""
    ours = workflow.is_main_process and workflow.modifier.is_main_snakefile()
    if ours and Quietness.RULES in (workflow.output_settings.quiet or ()) and not workflow.output_settings.verbose:
        # On a full disk, each line that Snakemake's log file cannot take would print a traceback.
        logging.raiseExceptions = False
        for handler in logger.handlers:
            if not isinstance(handler, logging.FileHandler):
                handler.filters.insert(0, _Terse())


class _Terse(logging.Filter):
    def __init__(self) -> None:
        super().__init__()
        self._started = self._shown_at = time.monotonic()
        self._shown_step = 0

    def filter(self, record: Any) -> bool:
        event, text = getattr(record, "event", None), str(record.msg)
        if event == LogEvent.PROGRESS:
            return self._progress(record)
        if event == LogEvent.GROUP_ERROR:
            # Slurm's log is the only place that tells of a limit on memory or time.
            logs = ", ".join(record.aux_logs)
            _reword(
                record, f"nstar: a submission failed (see {logs})" if logs else "nstar: sbatch refused a submission"
            )
        for pattern, wording in _REWORDED.items():
            if found := pattern.search(text):
                _reword(record, found.expand(f"nstar: {wording}"))
                break
        return not _CHATTER.match(text)

    def _progress(self, record: Any) -> bool:
        now, step = time.monotonic(), _STEPS * record.done // record.total
        if step == self._shown_step and now - self._shown_at < _SECONDS:
            return False
        self._shown_at, self._shown_step = now, step
        minutes, seconds = divmod(round(now - self._started), 60)
        percent = 100 * record.done // record.total
        _reword(record, f"[{minutes:2}:{seconds:02}] {percent:3}%  {record.done} of {record.total} jobs")
        return True


def _reword(record: Any, text: str) -> None:
    record.msg, record.event = text, None
