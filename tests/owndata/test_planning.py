import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from support import ROOT

from nstar.ising import Model, Power, Recovery, Sampler, compare, learn, plan
from nstar.ising.goals import Outcome, _samples
from nstar.measure.mean import mean

WEAK = Path(__file__).parent / "cases/power-out-of-range"
MODEL = "--couplings", WEAK / "couplings.csv", "--fields", WEAK / "fields.csv"


def chain(*couplings):
    return Model(np.diag(couplings, 1) + np.diag(couplings, -1))


def test_a_goal_out_of_range_is_not_reached(run):
    found = run.record("plan", *MODEL, "--min-n", 50, "--max-n", 500)
    assert (found["status"], found["n"], found["n_star"], found["n_high"]) == ("not_reached", None, None, None)
    top = found["curve"][-1]
    assert top["n"] == 500
    assert top["low"] <= top["rate"] < top["high"] < 0.2
    assert (found["missed"][0]["a"], found["missed"][0]["b"]) == ("C", "D")
    # The best test of that one edge, at level 0.05, needs 15,459.
    assert 500 < found["lower_bound"]["n"] < 15_459
    assert re.search("Not reached by n = 500.*interval.*C-D", run.text("plan", *MODEL, "--max-n", 500), re.DOTALL)


def test_a_goal_met_at_the_lower_end_is_at_most_that(run):
    found = run.record("plan", *MODEL, "--sensitivity", 0.6, "--min-n", 400, "--max-n", 500)
    assert (found["status"], found["n"], found["n_low"]) == ("at_most", 400, None)


@pytest.mark.parametrize(("goal", "method"), [(Recovery(), "ebic"), (Recovery(0.75, 0.8), "ridge")])
def test_fresh_draws_meet_the_goal_at_the_planned_size_and_miss_it_below_the_interval(goal, method):
    model, rng = chain(0.5, -0.4, 0.3, 0.2), np.random.default_rng(1)
    found, sampler, upper = plan(model, goal, method, rng=0), Sampler(model), np.triu_indices(5, 1)
    truth = np.sign(model.couplings[upper])

    def succeeds(n):
        right = np.sign(learn(sampler.draw(n, rng), warn=False, **found.options).couplings[upper]) == truth
        return right[truth != 0].mean() >= goal.sensitivity and right[truth == 0].mean() >= goal.specificity

    assert found.bound.value < found.n_low <= found.n_star <= found.n <= found.n_high
    assert mean([succeeds(found.n) for _ in range(400)]).high > 0.8
    assert mean([succeeds(found.n_low * 3 // 4) for _ in range(400)]).high < 0.8


def test_fresh_comparisons_have_the_planned_power():
    first, second, rng = chain(0.5, 0.3), chain(0.5, -0.1), np.random.default_rng(1)
    found = plan(first, Power(second, ratio=2, permutations=19), replicates=60, rng=0)
    groups = ((Sampler(first).draw(found.n, rng), Sampler(second).draw(2 * found.n, rng)) for _ in range(100))
    power = mean([compare(*pair, permutations=19, rng=rng).p_value <= 0.05 for pair in groups])
    assert power.low < 0.97 and power.high > 0.8
    assert 1 < found.bound.value < found.n_low


def test_where_false_edges_are_the_obstacle_a_threshold_is_planned_for_too():
    found = plan(chain(*[0.6] * 9), sizes=(50, 2000), replicates=30, rng=0, gamma=0)
    assert (found.status, found.thresholded.status) == ("not_reached", "reached")
    assert found.thresholded.options == {"method": "ebic", "gamma": 0, "threshold": 0.3}


class Plateau(Recovery):
    """Succeeds with this `sensitivity` as its chance, at all but the smallest sizes."""

    def trial(self, model, draw, n, rng, options):
        return Outcome(bool(rng.random() < self.sensitivity * (1 - np.exp(-n / 100))))


@pytest.mark.parametrize(("chance", "least", "most"), [(0.79, 0, 0.05), (0.92, 0.95, 1)])
def test_a_plateau_is_called_enough_only_above_the_goal(chance, least, most):
    plans = [plan(chain(0.5), Plateau(chance), replicates=100, rng=seed, cores=1) for seed in range(60)]
    reached = mean([found.n is not None for found in plans])
    assert least <= reached.high and reached.low <= most


def test_a_plan_does_not_depend_on_the_cores():
    one, two = (plan(chain(0.5, 0.4), replicates=30, rng=3, cores=cores) for cores in (1, 2))
    assert one == two


def test_the_bound_for_large_models_is_below_the_exact_one_and_close_to_it():
    small, large = (_samples(chain(0.1, *[0.5] * size), chain(0, *[0.5] * size), 1.0) for size in (5, 30))
    assert 0.98 * small <= large <= small


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--probability", 80], "between 0 and 1"),
        (["--probability", 0.99], "500 replicates"),
        (["--penalty", 0.1], "takes no penalty"),
        (["--change", "A", "Z", 0.2], "no node 'Z'"),
        (["--change", "A", "B", 0], "differ in a coupling"),
        (["--min-n", 900, "--max-n", 500], "least size"),
        (["--max-n", 1e12], "largest size"),
    ],
)
def test_bad_goals_are_refused(run, flags, cause):
    assert cause in run.refusal("plan", *MODEL, *flags)


def test_the_tutorial_prints_what_it_shows(run):
    shutil.copytree(ROOT / "examples/tutorial", "examples/tutorial")
    steps = re.findall(r"^\$ nstar (.*)\n((?:[^$`].*\n|\n)*)", (ROOT / "docs/tutorial.md").read_text(), re.MULTILINE)
    assert {command.split()[0] for command, _ in steps} == {"sample", "learn", "compare", "plan"}
    for command, shown in steps:
        printed = " ".join(run.text(*shlex.split(command)).split())
        for line in shown.splitlines():
            assert " ".join(line.removesuffix("...").split()) in printed
