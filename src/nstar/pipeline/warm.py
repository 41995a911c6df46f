"""Imported by the process that jobs fork from: pays for imports and numba's first call once for all of them."""

import gc
import importlib
import os
import sys
from contextlib import suppress

from nstar.pipeline.workers import PRELOAD


def _nothing() -> int:
    return 0


gc.disable()
for _module in os.environ.pop(PRELOAD, "").split():
    # A broken module is left to fail its own jobs.
    with suppress(Exception):
        importlib.import_module(_module)
if "numba" in sys.modules:
    from nstar.jit import kernel

    with suppress(OSError):
        kernel(_nothing)()
# Otherwise each job's first collection would touch, and so copy, every page of its parent.
gc.freeze()
gc.enable()
