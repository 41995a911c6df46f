import shlex
import shutil
import sys

import numpy as np
import pandas as pd
import pytest
from support import ROOT, nstar

from nstar.errors import InputError
from nstar.ising import Counts
from nstar.pipeline.config import read_yaml
from nstar.pipeline.plan import Plan
from nstar.pipeline.plugin import bind

CONFIG = read_yaml(ROOT / "config/config.yaml") | read_yaml(ROOT / "examples/own-estimator/config.yaml")
MINE = CONFIG["methods"][0]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples/own-estimator", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def jobs(*methods):
    plan = Plan(CONFIG | {"methods": list(methods)}, ROOT)
    stages = ("sample", "estimate", "bound")
    return {(stage, key): (job.spec, job.code) for stage in stages for key, job in plan.jobs[stage].items()}


def test_the_example_runs_beside_our_method_and_the_bound(folder):
    run = nstar("reproduce", "warm-graph", "--configfile", "config.yaml", cwd=folder)
    assert run.returncode == 0, run.stderr
    table = pd.read_csv(folder / "results/quick/tables/warm-graph.csv")
    assert table.groupby("method").n_star.count().to_dict() == {"RPLE": 3, "mean field": 3}
    assert (table["lower: Le Cam"] < table.n_low).all() and not table.errors.any()


def test_adding_or_editing_a_plugin_touches_only_its_own_jobs(folder):
    source = folder / "mean_field.py"
    source.write_text(source.read_text() + "\nimport helper\n")
    (folder / "helper.py").write_text("x = 1\n")
    without, before = jobs(), jobs(MINE)
    assert without.items() <= before.items()
    source.write_text(source.read_text() + "# a comment\n")
    assert jobs(MINE) == before
    (folder / "helper.py").write_text("x = 2\n")
    changed = {key for key, job in jobs(MINE).items() if job != before[key]}
    assert changed == before.keys() - without.keys() and len(changed) == 3


def test_a_command_gives_the_functions_answer(folder):
    data = Counts.from_spins(np.random.default_rng(0).choice([-1, 1], (200, 5)))
    command = bind({"command": [sys.executable, "mean_field.py", "{data}", "{answer}"]})
    function = bind({"file": "mean_field.py", "function": "estimate"})
    assert command(data, np.random.default_rng(0)) == pytest.approx(function(data))
    failing = bind({"command": [sys.executable, "-c", "import sys; sys.exit(sys.argv[1])", "{note}"]})
    with pytest.raises(InputError, match=r"status 1: \$HOME; two words"):
        failing(data, np.random.default_rng(0), note="$HOME; two words")


@pytest.mark.parametrize(
    ("method", "named"),
    [
        (MINE | {"file": "absent.py"}, "no file absent.py"),
        (MINE | {"function": "estimat"}, "did you mean 'estimate'"),
        (MINE | {"add_to": ["warm"]}, "unknown experiment 'warm'"),
        (MINE | {"beta": 1}, "option 'beta'"),
        (MINE | {"command": "true"}, "exactly one of"),
        ({"name": "R", "command": "no-such-program {data} {answer}", "add_to": ["warm-graph"]}, "no program"),
        ({"name": "R", "command": shlex.quote(sys.executable), "add_to": ["warm-graph"]}, "name {data}"),
    ],
)
def test_a_mistake_in_a_plugin_is_named_before_any_job(folder, method, named):
    with pytest.raises(InputError, match=named):
        jobs(method)
