"""CPU time of one call."""

import time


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
