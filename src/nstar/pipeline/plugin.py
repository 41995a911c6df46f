"""Call a user's own estimator: a function in their file, or a command that reads and writes CSV."""

import importlib.machinery
import importlib.util
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nstar.errors import InputError
from nstar.readers.table import read_numbers


def bind(call: dict[str, Any]) -> Callable[..., Any]:
    """A file that cannot be imported stops the job; only a call that raises is a failed trial."""
    if "command" in call:
        return partial(_run_command, call["command"])
    file = Path(call["file"]).resolve()
    sys.path.insert(0, str(file.parent))
    loader = importlib.machinery.SourceFileLoader("nstar_plugin", str(file))
    module = sys.modules[loader.name] = importlib.util.module_from_spec(
        importlib.machinery.ModuleSpec(loader.name, loader)
    )
    module.__file__ = str(file)
    # Compiled from the text: cached bytecode misses an edit of the same length within the same second.
    exec(loader.source_to_code(file.read_bytes(), file), vars(module))
    return getattr(module, call["function"])


def _run_command(words: list[str], data: Any, rng: np.random.Generator, **options: Any) -> np.ndarray:
    with tempfile.TemporaryDirectory(prefix="nstar-") as folder:
        values = options | {"data": Path(folder, "data.csv"), "answer": Path(folder, "answer.csv")}
        values["seed"] = rng.integers(2**31 - 1)
        _as_frame(data).to_csv(values["data"], index=False)
        # No shell sees the words, so a value is one argument whatever it holds.
        filled = [re.sub(r"\{(\w+)\}", lambda name: str(values.get(name[1], name[0])), word) for word in words]
        done = subprocess.run(filled, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", check=False)
        if done.returncode or not values["answer"].exists():
            said = done.stderr.strip().splitlines()[-1:] or ["it wrote no answer"]
            raise InputError(f"{words[0]} ended with status {done.returncode}: {said[0].replace(folder, '')}")
        return read_numbers(values["answer"]).values


def _as_frame(data: Any) -> pd.DataFrame:
    if hasattr(data, "columns"):
        return pd.DataFrame(data.columns())
    if isinstance(data, np.ndarray) and data.ndim <= 2:
        return pd.DataFrame(data).add_prefix("x")
    raise InputError("this study's data are no table; plug in a Python function instead of a command")
