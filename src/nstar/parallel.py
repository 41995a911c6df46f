"""Long work on all cores, with a progress bar, and with the same result for any number of cores.

Kernels release the interpreter's lock, so threads serve. The bar shows only on a terminal, after a second.
"""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from tqdm import tqdm

from nstar.bits import Seed
from nstar.errors import InputError

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_thread = threading.local()


def default_cores() -> int:
    """The cores that this process may use; workflow engines and clusters limit them with OMP_NUM_THREADS."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(usable, int(limit))) if limit.isdecimal() else usable


def spread(work: Callable[[Item], Answer], items: Sequence[Item], label: str, cores: int | None = None) -> list[Answer]:
    """work(item) for every item, in order. A call from inside another one runs on its caller's core."""
    if cores is not None and cores < 1:
        raise InputError(f"cores must be at least 1, not {cores}")
    if getattr(_thread, "busy", False) or len(items) < 2:
        return [work(item) for item in items]

    def marked(item: Item) -> Answer:
        _thread.busy = True
        try:
            return work(item)
        finally:
            _thread.busy = False

    threads = min(cores or default_cores(), len(items))
    pool = ThreadPoolExecutor(threads)
    try:
        answers = (pool.map if threads > 1 else map)(marked, items)
        return list(tqdm(answers, label, len(items), leave=False, disable=None, delay=1))
    finally:
        pool.shutdown(cancel_futures=True)


def spread_draws(
    work: Callable[[int, np.random.Generator], Answer],
    total: int,
    batch: int,
    rng: Seed,
    label: str,
    cores: int | None = None,
) -> list[Answer]:
    """work(count, generator) for batches whose counts sum to `total`, each with a generator of its own."""
    counts = [min(batch, total - done) for done in range(0, total, batch)]
    entropy = np.random.default_rng(rng).integers(2**63, size=2).tolist()
    return spread(lambda k: work(counts[k], np.random.default_rng([*entropy, k])), range(len(counts)), label, cores)
