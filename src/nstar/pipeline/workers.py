"""Each job runs in a process of its own, forked from one that has the imports done.

A fresh interpreter needs about 0.7 s to reach its first kernel, more than most jobs' work; a fork needs 0.02 s.
"""

import importlib
import json
import multiprocessing
import multiprocessing.forkserver
import os
import resource
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from nstar.errors import InputError

PRELOAD = "NSTAR_PRELOAD"
_JOB_ENVIRONMENT = {
    # One thread a job: sums then come out the same on any number of cores.
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    # glibc would return each large array to the system and fault it back in, trial after trial.
    "MALLOC_MMAP_THRESHOLD_": str(1 << 25),
    "MALLOC_TRIM_THRESHOLD_": str(1 << 28),
}


class Order(NamedTuple):
    """Call the function `stage` of `module` with `spec`, which is JSON."""

    module: str
    stage: str
    spec: str
    inputs: list[str]
    outputs: list[str]
    log: str


class Workers:
    """`wanted` names the modules to import once for all jobs. It is asked when the first job starts."""

    def __init__(self, wanted: Callable[[], Iterable[str]]) -> None:
        self._wanted, self._lock, self._started = wanted, threading.Lock(), False

    def run(self, order: Order) -> str | None:
        """Wait for the job, and say why it failed if it did."""
        context = multiprocessing.get_context("forkserver")
        receiver, sender = context.Pipe(duplex=False)
        with self._lock, sender:
            if not self._started:
                _start_server(self._wanted())
                self._started = True
            context.Process(target=_work, args=(order, sender)).start()
        # The outcome comes by pipe, since threads that poll one process race for its exit code.
        with receiver:
            try:
                return receiver.recv()
            except EOFError:
                return "its process was killed, perhaps for lack of memory"


def _start_server(modules: Iterable[str]) -> None:
    # Under the `snakemake` command, though not under `python -m`, each child runs that script's imports again.
    script = [] if sys.modules["__main__"].__spec__ else ["snakemake.cli"]
    multiprocessing.set_forkserver_preload(["nstar.pipeline.warm"])
    saved, added = dict(os.environ), _JOB_ENVIRONMENT | {PRELOAD: " ".join([*script, *sorted(modules)])}
    os.environ.update(added)
    multiprocessing.forkserver.ensure_running()
    for name in added.keys() - saved.keys():
        del os.environ[name]
    os.environ.update(saved)


def _work(order: Order, outcome: Connection) -> None:
    failure: str | None = "it was interrupted"
    try:
        with Path(order.log).open("w") as stream:
            os.dup2(stream.fileno(), 1)
            os.dup2(stream.fileno(), 2)
        print(order.spec[:2000], flush=True)
        getattr(importlib.import_module(order.module), order.stage)(json.loads(order.spec), order.inputs, order.outputs)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)
        print(f"peak_mb {peak}\ncpu_seconds {time.process_time():.3f}", flush=True)
        failure = None
    except Exception as error:
        failure = _describe(error)
        # The disk may be too full for the log.
        with suppress(OSError):
            traceback.print_exc()
    finally:
        outcome.send(failure)


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else error.strerror
    return str(error) if isinstance(error, InputError | OSError) else f"{type(error).__name__}: {error}"
