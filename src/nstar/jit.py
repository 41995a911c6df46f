"""numba compilation with a cache that cannot go stale.

numba's own cache ignores edits to a callee in another file, and its index has no lock. So each
digest of code and CPU gets a folder of its own, and each kernel is called with one signature only:
wrappers fix dtypes and contiguity.
"""

import os
import tempfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import numba
from llvmlite import binding

from nstar.identity import code_digest, digest

Kernel = Callable[..., Any]


def kernel(function: Kernel, **options: Any) -> Kernel:
    """Compile on first call, and keep the machine code where a cache folder can be written."""
    options = {"error_model": "numpy", "nogil": True, **options}
    folder = _cache_folder(function.__module__)
    if folder is None:
        return numba.njit(function, **options)
    saved, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
    try:
        return numba.njit(function, cache=True, **options)
    finally:
        numba.config.CACHE_DIR = saved


# Lets sums be reordered and so vectorised; infinities and NaN keep their meaning.
vector_kernel = partial(kernel, fastmath={"reassoc", "contract"})
# For small helpers in hot loops, where a call would count references to its arrays.
inline = numba.njit(inline="always", error_model="numpy")


@cache
def _cache_folder(module: str) -> str | None:
    cpu = binding.get_host_cpu_name() + binding.get_host_cpu_features().flatten()
    base = numba.config.CACHE_DIR or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "nstar")
    folder = Path(base, digest(code_digest(module) + cpu))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return str(folder)
