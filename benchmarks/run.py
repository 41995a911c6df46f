"""Time nstar on one core: beside its peers, and at ten times the usual size. The tables go to results/benchmark.md.

python benchmarks/run.py [NAME ...] runs these modules of this folder, or all of them.
"""

import importlib
import os
import sys
import warnings
from pathlib import Path

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"):
    os.environ[variable] = "1"


def lines(names):
    """Of Markdown. A row with other columns than the last starts a new table."""
    columns = None
    for name in names:
        for row in importlib.import_module(name).measure():
            cells = row.cells()
            if list(cells) != columns:
                columns = list(cells)
                yield f"\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}"
            yield f"| {' | '.join(cells.values())} |"


def main(names):
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    warnings.simplefilter("ignore", UserWarning)
    folder, written = Path(__file__).parent, []
    every = sorted(file.stem for file in folder.glob("*.py") if "\ndef measure(" in file.read_text())
    for line in lines(names or sorted(every, key=lambda name: name.startswith("growth"))):
        print(line, flush=True)
        written.append(line)
    (folder.parent / "results/benchmark.md").write_text("\n".join(written).lstrip() + "\n")


if __name__ == "__main__":
    main(sys.argv[1:])
