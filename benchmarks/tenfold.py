"""Time and peak memory at a usual size and at ten times that."""

import subprocess
import sys
from typing import NamedTuple

# A process inherits its parent's peak, so a small one stands between.
_WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
done = subprocess.run(sys.argv[1:], capture_output=True, text=True)
seconds = time.perf_counter() - start
if done.returncode:
    sys.exit(done.stderr)
print(seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, done.stdout)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Growth(NamedTuple):
    """`work` has a place for the size. `needs` is the factor by which the job itself grows."""

    work: str
    size: int
    needs: int
    usual: Cost
    tenfold: Cost

    def cells(self):
        return {
            "work at the usual size": self.work.format(f"**{self.size:,}**"),
            "s": _two_digits(self.usual.seconds),
            "MB": f"{self.usual.megabytes:.0f}",
            "s, tenfold": _two_digits(self.tenfold.seconds),
            "MB, tenfold": f"{self.tenfold.megabytes:.0f}",
            "time grows": f"{_two_digits(self.tenfold.seconds / self.usual.seconds)}x",
            "job grows": f"{self.needs}x",
        }


def watch(arguments, folder=None):
    """The wall time and peak memory of Python with these arguments, and the words that it printed."""
    command = [sys.executable, "-c", _WATCHER, sys.executable, *map(str, arguments)]
    seconds, peak, *printed = subprocess.check_output(command, cwd=folder, text=True).split()
    return Cost(float(seconds), megabytes(int(peak))), printed


def megabytes(peak):
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def _two_digits(value):
    return f"{value:.2g}" if value < 10 else f"{value:.0f}"
