"""nstar outside its checkout. These install from the package index, so `make test-install` runs them."""

import json
import os
import shutil
import subprocess
import sys

import pytest
import yaml
from support import ROOT
from toy import CONFIG, ISING, contents

pytestmark = pytest.mark.slow
OUTSIDE = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
PARENT = """
from nstar.pipeline.origin import project_folder

module nstar:
    snakefile: str(project_folder() / "Snakefile")
    config: config["nstar"]
    prefix: "sizes"

use rule * from nstar as nstar_*

rule all:
    default_target: True
    input: rules.nstar_all.input, table="sizes/results/quick/tables/coin.csv"
    output: "copy.csv"
    shell: "cp {input.table} {output}"
"""


def call(*command, cwd=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=OUTSIDE, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout.strip()


@pytest.fixture
def clone(tmp_path):
    call("git", "clone", "--quiet", ROOT, tmp_path / "clone")
    return tmp_path / "clone"


def assert_reproduces(command, tmp_path):
    folder = tmp_path / "an empty folder"
    folder.mkdir()
    assert "report" in call(command, "reproduce", "--dry-run", cwd=folder)
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump({"experiments": [ISING]}))
    call(command, "reproduce", "--configfile", tmp_path / "mine.yaml", cwd=folder)
    results = folder / "results/quick"
    assert {file.name for file in results.glob("tables/*")} == {"ising.csv", "ising.tex"}
    assert "data:image/png" in (results / "report.html").read_text()
    record = json.loads((results / "provenance.json").read_text())
    assert (record["commit"], record["modified"]) == (call("git", "rev-parse", "HEAD", cwd=ROOT), False)


def test_a_wheel_and_a_git_url_install_the_whole_workflow(clone, tmp_path):
    call(sys.executable, "-m", "venv", tmp_path / "venv")
    pip, installed = tmp_path / "venv/bin/pip", tmp_path / "venv/bin/nstar"
    call(pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, clone)
    shutil.rmtree(clone)
    for name, source in (("wheel", *tmp_path.glob("*.whl")), ("git", f"git+{ROOT.as_uri()}")):
        call(pip, "install", "--constraint", ROOT / "constraints.txt", source)
        (tmp_path / name).mkdir()
        assert_reproduces(installed, tmp_path / name)
        call(pip, "uninstall", "--yes", "nstar")


@pytest.mark.skipif(not shutil.which("micromamba"), reason="needs micromamba")
def test_the_conda_environment_runs_the_workflow(clone, tmp_path):
    call("micromamba", "create", "--yes", "--prefix", tmp_path / "env", "--file", "environment.yml", cwd=clone)
    assert "report" in call(tmp_path / "env/bin/snakemake", "--dry-run", cwd=clone)
    assert_reproduces(tmp_path / "env/bin/nstar", tmp_path)


def test_another_workflow_imports_ours_as_a_module(clean, fresh):
    (fresh.folder / "Snakefile").write_text(PARENT)
    (fresh.folder / "parent.yaml").write_text(yaml.safe_dump({"nstar": CONFIG, "theirs": 1}))
    command = [sys.executable, "-m", "snakemake", "--cores", "2", "--configfile", "parent.yaml", "--verbose"]
    done = fresh.call(command)
    assert done.returncode == 0, done.stderr[-3000:]
    assert "spawned job" not in done.stderr
    assert contents(fresh.folder / "sizes/results/quick") == contents(clean.results)
    assert (fresh.folder / "copy.csv").read_bytes() == (clean.results / "tables/coin.csv").read_bytes()
    assert "Nothing to be done" in fresh.call(command).stderr
