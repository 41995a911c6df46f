"""What the rules call. Each job runs in a process of its own, forked from one that has the imports done.

A fresh interpreter needs about 0.7 s to reach its first kernel, more than most jobs' work; a fork needs 0.02 s.
"""

import importlib
import json
import multiprocessing
import multiprocessing.forkserver
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from functools import cache
from importlib.metadata import version
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from nstar.errors import InputError
from nstar.identity import canonical, digest
from nstar.pipeline.plan import Plan

_JOB_ENVIRONMENT = {
    # One thread a job: sums then come out the same on any number of cores.
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    # glibc would return each large array to the system and fault it back in, trial after trial.
    "MALLOC_MMAP_THRESHOLD_": str(1 << 25),
    "MALLOC_TRIM_THRESHOLD_": str(1 << 28),
}


class JobFailed(Exception):
    pass


class Launcher:
    """A plan's jobs in the form that rules need. A rule's wildcard `key` picks the job."""

    def __init__(self, config: dict[str, Any], project: str, preload: bool) -> None:
        try:
            self.plan = Plan(dict(config), Path(project))
        except InputError as error:
            print(f"nstar: {error}", file=sys.stderr, flush=True)
            # Snakemake would wrap an exception, or sys.exit, in a traceback.
            os._exit(2)
        self._preload, self._lock, self._started = preload, threading.Lock(), False

    def needs(self, stage: str) -> Callable[[Any], list[str]]:
        return lambda wildcards: list(self.plan.jobs[stage][wildcards.get("key", "")].needs)

    def task(self, stage: str) -> Callable[[Any], str]:
        """One string that changes exactly when the job must be rerun."""

        def describe(wildcards: Any) -> str:
            job = self.plan.jobs[stage][wildcards.get("key", "")]
            code = digest(job.code + _library_versions())
            return canonical({"stage": stage, "module": job.modules[0], "spec": job.spec, "code": code})

        return describe

    def run(self, task: str, inputs: Sequence[str], outputs: Sequence[str], log: Sequence[str]) -> None:
        context = multiprocessing.get_context("forkserver")
        receiver, sender = context.Pipe(duplex=False)
        arguments = task, list(map(str, inputs)), list(map(str, outputs)), str(log[0]), sender
        with self._lock, sender:
            self._start_server()
            context.Process(target=_run_job, args=arguments).start()
        # The outcome comes by pipe, since threads that poll one process race for its exit code.
        with receiver:
            try:
                failure = receiver.recv()
            except EOFError:
                failure = "the job was killed, perhaps for lack of memory"
        if failure:
            raise JobFailed(f"{failure} (see {log[0]})")

    def _start_server(self) -> None:
        if self._started:
            return
        used = {module for jobs in self.plan.jobs.values() for job in jobs.values() for module in job.modules}
        # Each child imports the parent's main script again, and so snakemake.cli.
        preloaded = ["snakemake.cli", __name__, *sorted(used), "nstar.pipeline.warm"]
        multiprocessing.set_forkserver_preload(preloaded if self._preload else [])
        saved = dict(os.environ)
        os.environ.update(_JOB_ENVIRONMENT)
        multiprocessing.forkserver.ensure_running()
        for name in _JOB_ENVIRONMENT.keys() - saved.keys():
            del os.environ[name]
        os.environ.update(saved)
        self._started = True


@cache
def _library_versions() -> str:
    return " ".join(version(name) for name in ("numpy", "scipy", "numba"))


def _run_job(task: str, inputs: list[str], outputs: list[str], log: str, outcome: Connection) -> None:
    failure = None
    try:
        with Path(log).open("w") as stream:
            os.dup2(stream.fileno(), 1)
            os.dup2(stream.fileno(), 2)
        job = json.loads(task)
        print(task[:2000], flush=True)
        getattr(importlib.import_module(job["module"]), job["stage"])(job["spec"], inputs, outputs)
        print(f"cpu_seconds {time.process_time():.3f}", flush=True)
    except Exception as error:
        failure = str(error) if isinstance(error, InputError | OSError) else f"{type(error).__name__}: {error}"
        traceback.print_exc()
    finally:
        outcome.send(failure if sys.exc_info()[0] is None else "the job was interrupted")
