"""Real submissions, to the cluster of `make test-cluster` and never to any other."""

import os
import signal
import subprocess
import time

import pytest
from toy import COIN, CONFIG, ISING, Toy, contents

from nstar.errors import InputError
from nstar.pipeline.slurm import status_command

SLURM = ("--slurm", "--slurm-init-seconds-before-status-checks", "1")
DIES_ONCE = """
import os, pathlib, signal

def estimate(data):
    if not pathlib.Path("died").exists():
        pathlib.Path("died").touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return 2 * data[0] > data[1]
"""


def on_cluster(test):
    skip = pytest.mark.skipif("NSTAR_TEST_CLUSTER" not in os.environ, reason="run `make test-cluster`")
    return pytest.mark.slow(skip(test))


def submissions(toy):
    """The state, CPUs, memory and time limit of each submission from this folder, oldest first."""
    command = ["squeue", "--states=all", "--noheader", "--sort=i", "--format=%Z|%T|%C|%m|%l"]
    rows = [line.split("|") for line in subprocess.check_output(command, text=True).splitlines()]
    return [row[1:] for row in rows if row[0] == str(toy.folder)]


@pytest.mark.parametrize(("storage", "age", "command"), [("slurmdbd", 10, "sacct"), ("none", 300, "squeue")])
def test_the_status_command_is_one_that_sees_jobs_end(storage, age, command):
    assert status_command(f"AccountingStorageType   = accounting_storage/{storage}\nMinJobAge = {age} sec") == command


def test_a_cluster_that_forgets_jobs_too_soon_is_refused():
    with pytest.raises(InputError, match="MinJobAge=30"):
        status_command("AccountingStorageType = (null)\nMinJobAge = 30 sec")


@on_cluster
def test_the_cluster_gives_the_same_bytes_from_a_cold_kernel_cache(tmp_path):
    config = {"experiments": [ISING]}
    local, cluster = Toy.create(tmp_path / "local"), Toy.create(tmp_path / "cluster")
    local.environment["NUMBA_CACHE_DIR"] = cluster.environment["NUMBA_CACHE_DIR"] = str(tmp_path / "cache")
    ran = cluster.run(config, *SLURM, "--group-components", "points=2", "bounds=40")
    assert sum(len(ran[stage]) for stage in ("sample", "estimate", "test", "bound")) == 18
    assert [row[:2] for row in submissions(cluster)] == [["COMPLETED", "1"]] * 3
    local.run(config)
    assert contents(cluster.results) == contents(local.results)
    assert cluster.run(config) == {}


@on_cluster
def test_a_killed_job_is_submitted_again_with_twice_the_resources(fresh):
    (fresh.folder / "dies.py").write_text(DIES_ONCE)
    changes = {"methods": [{"name": "dies", "file": "dies.py"}], "resources": {"mem_mb": 700, "minutes": 2}}
    fresh.run({"experiments": [COIN | changes]}, *SLURM)
    assert sorted(submissions(fresh)) == [
        ["COMPLETED", "1", "1400M", "24:00"],
        ["COMPLETED", "1", "700M", "4:00"],
        ["FAILED", "1", "700M", "12:00"],
    ]


@on_cluster
def test_jobs_that_outlive_a_killed_run_never_pass_for_another_seeds(clean, fresh):
    command = fresh.command(CONFIG | {"seed": 2}, *SLURM)
    run = subprocess.Popen(command, cwd=fresh.folder, env=fresh.environment, start_new_session=True)
    while len(submissions(fresh)) < 2:
        assert run.poll() is None
        time.sleep(0.2)
    os.killpg(run.pid, signal.SIGKILL)
    run.wait()
    while {row[0] for row in submissions(fresh)} & {"PENDING", "RUNNING", "COMPLETING"}:
        time.sleep(0.5)
    assert len(list(fresh.results.rglob("*.test.json"))) == 2
    fresh.run(CONFIG, "--unlock")
    assert "bound" not in fresh.run(CONFIG), "the exact bounds were finished, and hold for any seed"
    assert contents(fresh.results) == contents(clean.results)


@on_cluster
def test_a_partition_that_does_not_exist_is_named(fresh):
    done = fresh.call(fresh.command(CONFIG, *SLURM, "--default-resources", "slurm_partition=nowhere"))
    assert done.returncode != 0
    assert "invalid partition specified: nowhere" in done.stderr
