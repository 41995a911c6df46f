import copy

import pandas as pd
import pytest
from support import ROOT, reproduce

from nstar.errors import InputError
from nstar.identity import canonical
from nstar.pipeline.config import read_yaml
from nstar.pipeline.plan import Plan

DEFAULT = read_yaml(ROOT / "config/config.yaml")
MINE = {
    "name": "mine",
    "study": "dynamics.recovery",
    "fixed": {"graph": "regular3_ferro", "regime": "M", "sampler": "glauber"},
    "grid": [{"beta": [0.6, 0.8]}],
    "methods": [{"name": "D-RPLE", "use": "dynamics.nodewise", "loss": "rple", "c": 0.1}],
    "ladder": {"from": 1000, "to": "1e5", "ratio": 2},
    "target": {"at_least": 0.8},
    "replicates": 20,
}


def plan(**changes):
    return Plan(DEFAULT | {"experiments": [copy.deepcopy(MINE) | changes]}, ROOT)


@pytest.mark.parametrize("scale", ["quick", "paper"])
def test_every_built_in_output_has_a_caption_and_an_origin(scale):
    outputs = Plan(DEFAULT | {"scale": scale}, ROOT).outputs
    assert outputs
    assert all(output["caption"] and output["origin"] for output in outputs.values())


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"replicate": 3}, "unknown key 'replicate'; did you mean 'replicates'"),
        ({"replicates": 0}, r"experiments\[mine\].replicates"),
        ({"study": "dynamics.recover"}, "dynamics.recover"),
        ({"grid": [{"betta": 1}]}, "unknown key 'betta'; did you mean 'beta'"),
        ({"grid": [{"beta": -1}]}, "beta: -1"),
        ({"grid": [{"beta": float("nan")}]}, "beta: nan"),
        ({"grid": [{"beta": 1, "replicates": -2}]}, "replicates: -2"),
        ({"grid": [{"beta": 1, "sampler": "metropolis_sweep"}]}, "sampler: 'metropolis_sweep'"),
        ({"grid": [{"beta": {"from": 2, "to": 1, "step": 1}}]}, "beta: the range"),
        ({"grid": [{"beta": {"quick": 1, "papr": 2}}]}, "papr"),
        ({"grid": [{"beta": []}]}, "no points"),
        ({"methods": [MINE["methods"][0] | {"los": "rise"}]}, "unknown key 'los'"),
        ({"methods": MINE["methods"] * 2}, "listed twice"),
        ({"methods": [MINE["methods"][0] | {"name": "=1+1"}]}, "name: '=1"),
        ({"target": {"at_least": 1.5}}, "target"),
        ({"ladder": [0, 10]}, "ladder"),
    ],
)
def test_a_mistake_is_named_in_one_line(changes, named):
    with pytest.raises(InputError, match=named) as raised:
        plan(**changes)
    assert "\n" not in str(raised.value)


def test_a_mistake_stops_the_run_before_any_job(tmp_path):
    run = reproduce(tmp_path, {"sede": 2})
    assert run.returncode == 2
    assert run.stderr.splitlines()[-1] == "nstar: config: unknown key 'sede'; did you mean 'seed'?"
    assert "Traceback" not in run.stderr
    assert not (tmp_path / "results").exists()


def test_a_points_jobs_depend_on_its_parameters_alone():
    before, after = plan(), plan(grid=[{"beta": [1.0, 0.1 + 0.7, 0.6]}], name="renamed")
    for stage in ("sample", "estimate", "test", "bound"):
        assert len(after.jobs[stage]) == 3
        assert all(
            canonical(after.jobs[stage][key].spec) == canonical(job.spec) for key, job in before.jobs[stage].items()
        )


def test_a_users_experiment_runs_through_every_stage(tmp_path):
    methods = [*MINE["methods"], {"name": "$x_$", "use": "dynamics.nodewise", "loss": "rise", "c": 50}]
    run = reproduce(tmp_path, {"experiments": [MINE | {"methods": methods, "pilot": methods[0]}]})
    assert run.returncode == 0, run.stderr
    table = pd.read_csv(tmp_path / "results/quick/tables/mine.csv").set_index(["method", "beta"])
    fitted, hopeless = table.loc["D-RPLE"], table.loc["$x_$"]
    assert (
        (fitted["lower: Le Cam"] < fitted.n_low) & (fitted.n_low < fitted.n_star) & (fitted.n_star < fitted.n_high)
    ).all()
    assert hopeless.censored.all() and hopeless.n_star.isna().all() and (hopeless.n_low == 64_000).all()
    assert (tmp_path / "results/quick/figures/mine.pdf").stat().st_size > 5000
    assert pd.read_csv(tmp_path / "results/quick/claims.csv").verdict.tolist() == ["holds"]
