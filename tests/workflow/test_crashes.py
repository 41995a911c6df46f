import os
import pickle
import random
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time

import pytest
from toy import COIN, CONFIG, ISING, SQUARE, contents

from nstar.pipeline.trials import Draws, Setup, Trials
from nstar.studies.trial import Trial


def kill_at_random(toy, jobs, rng):
    """SIGKILL the whole run a moment after it starts a random one of its next jobs."""
    logs = toy.results / "logs"
    wanted = len(list(logs.rglob("*.log"))) + rng.randint(1, jobs)
    run = subprocess.Popen(
        toy.command(CONFIG, "--cores", "2"),
        cwd=toy.folder,
        env=toy.environment,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    while len(list(logs.rglob("*.log"))) < wanted:
        assert run.poll() is None, "the run ended before it could be killed"
        time.sleep(0.01)
    time.sleep(rng.uniform(0, 0.03))
    os.killpg(run.pid, signal.SIGKILL)
    assert run.wait() == -signal.SIGKILL
    toy.run(CONFIG, "--unlock")


def test_a_run_killed_three_times_recovers(clean, fresh):
    rng = random.Random(0)
    for _ in range(3):
        kill_at_random(fresh, 5, rng)
    fresh.run(CONFIG)
    assert contents(fresh.results) == contents(clean.results)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_a_run_killed_at_any_moment_recovers(clean, fresh, seed):
    kill_at_random(fresh, len(list(clean.results.rglob("*.log"))), random.Random(seed))
    fresh.run(CONFIG)
    assert contents(fresh.results) == contents(clean.results)


def with_mounts(toy, mounts, config, afterwards="true"):
    """Run in a private mount namespace: permissions mean nothing to root, and no real disk should be filled."""
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    if not shutil.which("unshare") or toy.call([*private, "mount -t tmpfs none ."]).returncode:
        pytest.skip("needs Linux's mount namespaces")
    done = toy.call([*private, f"{mounts} && {shlex.join(toy.command(config))}; status=$?; {afterwards}; exit $status"])
    assert done.returncode != 0
    assert "Traceback" not in done.stderr, done.stderr
    return [line for line in done.stderr.splitlines() if line.startswith("nstar: ")]


def test_a_full_disk_is_named_and_the_old_seeds_numbers_never_count_as_done(clean, finished):
    config, points = CONFIG | {"seed": 2}, "results/quick/points"
    mounts = f"mount -t tmpfs -o size=4k none {points} && echo > {points}/filler"
    errors = with_mounts(finished, mounts, config, afterwards=f"find {points} -type f > left")
    assert errors and all("No space left on device" in error for error in errors)
    assert (finished.folder / "left").read_text() == f"{points}/filler\n"
    assert len(finished.run(config)["sample"]) == 2
    assert contents(finished.results)["tables/coin.csv"] != contents(clean.results)["tables/coin.csv"]


def test_read_only_results_are_named(finished):
    config = CONFIG | {"experiments": [COIN | {"replicates": 41}, SQUARE]}
    errors = with_mounts(finished, "mount --bind -o ro results results", config)
    assert len(errors) == 1 and re.fullmatch(r"nstar: cannot replace results/\S+: it is read-only", errors[0])
    errors = with_mounts(finished, "mount -t tmpfs -o ro none results", config)
    assert errors == [f"nstar: cannot write in {finished.results}: Read-only file system"]
    assert not list(finished.folder.glob(".snakemake/locks/*"))


def test_a_full_disk_inside_a_method_is_no_failed_trial(tmp_path):
    (tmp_path / "writes.py").write_text("def estimate(data):\n    raise OSError(28, 'No space left on device')\n")
    point = ISING["fixed"] | {"alpha": 0.4, "beta": 0.6}
    setup = Setup("nstar.studies.dynamics.recovery", point, sizes=[10], target=None, searched=False)
    draws = Draws(setup, kept={(0, 0): pickle.dumps(Trial(data=None))})
    call = {"file": str(tmp_path / "writes.py"), "function": "estimate"}
    with pytest.raises(OSError, match="No space"):
        Trials(draws, {"module": "nstar.pipeline.plugin", "call": call, "options": {}}).outcomes(1, range(1))


RACE = """
import multiprocessing, sys
from nstar.studies.toy.kernels import doubled

def work(x):
    start.wait()
    sys.exit(doubled(x) != 2 * x)

context = multiprocessing.get_context("fork")
start = context.Barrier(int(sys.argv[1]))
jobs = [context.Process(target=work, args=(x + 0.75,)) for x in range(start.parties)]
[job.start() for job in jobs]
[job.join() for job in jobs]
print([job.exitcode for job in jobs], doubled(1.75), sum(doubled.stats.cache_hits.values()))
"""


def test_jobs_that_start_together_share_a_cold_kernel_cache(fresh):
    source = "from nstar.jit import kernel\n@kernel\ndef doubled(x):\n    return 2 * x\n"
    (fresh.project / "src/nstar/studies/toy/kernels.py").write_text(source)
    fresh.environment["NUMBA_CACHE_DIR"] = str(fresh.root / "cache")
    done = fresh.call([sys.executable, "-c", RACE, "4"])
    assert done.stdout == "[0, 0, 0, 0] 3.5 1\n", done.stderr
