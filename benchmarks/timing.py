"""CPU time of one call, and a row of the table of speeds."""

import time
from typing import NamedTuple


class Speed(NamedTuple):
    """Times are CPU seconds. `goal` is the least ratio of the peer's time to ours, and `limit` the most for ours."""

    work: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    goal: float | None = None
    limit: float | None = None

    def cells(self):
        goals = ([f"{self.goal:g}x"] if self.goal else []) + ([f"{self.limit:.3g} s"] if self.limit else [])
        met = (not self.goal or self.theirs >= self.goal * self.ours) and (not self.limit or self.ours <= self.limit)
        return {
            "work": self.work,
            "nstar (s)": f"{self.ours:.3g}",
            "peer": self.peer,
            "peer (s)": f"{self.theirs:.3g}" if self.theirs else "",
            "ratio": f"{self.theirs / self.ours:.3g}" if self.theirs else "",
            "goal": ", ".join(goals),
            "met": ("yes" if met else "NO") if goals else "",
        }


def cpu_seconds(work, repeats=3, warm_up=True):
    """The least CPU time of `repeats` calls, and the answer. The warm-up call leaves compilation out."""
    if warm_up:
        work()
    times = []
    for _ in range(repeats):
        start = time.process_time()
        answer = work()
        times.append(time.process_time() - start)
    return min(times), answer
