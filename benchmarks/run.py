"""Time nstar beside its peers on the same inputs, on one core, and write the ratios.

python benchmarks/run.py [NAME ...] runs these modules of this folder, or all of them.
"""

import importlib
import os
import sys
from pathlib import Path

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"):
    os.environ[variable] = "1"

HEADER = "| work | nstar (s) | peer | peer (s) | ratio | goal | met |\n|---|---|---|---|---|---|---|"


def line(row):
    ours, theirs, goal, limit = row["ours"], row.get("theirs"), row.get("goal"), row.get("limit")
    goals = ([f"{goal:g}x"] if goal else []) + ([f"{limit:.3g} s"] if limit else [])
    met = (not goal or (theirs is not None and theirs >= goal * ours)) and (not limit or ours <= limit)
    cells = [row["work"], f"{ours:.3g}", row.get("peer") or ""]
    cells += [f"{theirs:.3g}", f"{theirs / ours:.1f}"] if theirs else ["", ""]
    return "| " + " | ".join([*cells, ", ".join(goals), ("yes" if met else "NO") if goals else ""]) + " |"


def main(names):
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    folder = Path(__file__).parent
    names = names or sorted(file.stem for file in folder.glob("*.py") if "\ndef measure(" in file.read_text())
    lines = [HEADER]
    print(HEADER)
    for name in names:
        for row in importlib.import_module(name).measure():
            lines.append(line(row))
            print(lines[-1], flush=True)
    (folder.parent / "results/benchmark.md").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(sys.argv[1:])
