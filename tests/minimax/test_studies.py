"""Each study's draws, method and judge together, against exact risks."""

import math
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, binomtest
from support import assert_follows

from nstar.columns import RESULT_COLUMNS
from nstar.errors import InputError
from nstar.measure.mean import mean
from nstar.pipeline.claims import lower_bounds_hold
from nstar.studies.minimax import (
    collision,
    gaussian_mean,
    labellings,
    many_means,
    paired,
    thresholds,
    two_means,
    uniformity,
)

SIZES = [1, 5, 20]
STUDIES = [
    (two_means, {"mean": 0.3}, "Neyman-Pearson"),
    (gaussian_mean, {"dimension": 3}, "sample mean"),
    (many_means, {"hypotheses": 5, "mean": 0.4}, "best rule"),
    (thresholds, {"threshold": 0.2}, "midpoint"),
    (thresholds, {"threshold": 1}, "midpoint"),
    (labellings, {"points": 6, "masses": "uniform"}, "Assouad"),
    (labellings, {"points": 6, "masses": "skewed"}, "Assouad"),
]


def measure(study, point, sizes, answer, replicates=20):
    rng, scores = np.random.default_rng(1), {}
    for _ in range(replicates):
        for n, trial in zip(sizes, study.draw(point, sizes, rng), strict=True):
            [(quantity, values)] = study.judge(answer(trial), trial.truth).items()
            scores.setdefault(n, []).append(values)
    rows = [{"samples": n, **mean(values)._asdict()} for n, values in scores.items()]
    return pd.DataFrame(rows).assign(quantity=quantity, side="measured", method="ours")


def own_method(study):
    extra = [np.random.default_rng(2)] if study is labellings else []
    return lambda trial: study.estimate(trial.data, *extra)


def bounds(study, point):
    return pd.DataFrame(asdict(bound) | bound.columns for bound in study.bounds(point, SIZES))


def shared_check(measured, study, point):
    rows = pd.concat([measured, bounds(study, point)], ignore_index=True)
    rows = rows.reindex(columns=["samples", "method", *RESULT_COLUMNS]).assign(experiment="example", point=0)
    return lower_bounds_hold("minimax", [rows])[0].verdict


@pytest.mark.parametrize(("study", "point", "exact"), STUDIES)
def test_measured_risk_is_the_exact_one_and_respects_the_bounds(study, point, exact):
    measured = measure(study, point, SIZES, own_method(study))
    both = measured.merge(bounds(study, point).query("method == @exact"), on=["samples", "quantity"])
    assert len(both) == len(SIZES)
    assert ((both.value_x - both.value_y).abs() < 4 * both.stderr).all()
    assert shared_check(measured, study, point) == "holds"


@pytest.mark.parametrize(("study", "point", "exact"), STUDIES)
def test_a_method_that_sees_the_truth_breaks_a_bound(study, point, exact):
    def cheat(trial):
        return trial.truth[0] if study is labellings else trial.truth

    cheated = measure(study, point, SIZES, lambda trial: cheat(trial) + np.zeros_like(own_method(study)(trial)), 2)
    assert shared_check(cheated, study, point) == "differs"


@pytest.mark.parametrize(("study", "point", "exact"), STUDIES)
def test_a_method_that_raises_gets_the_worst_score(study, point, exact):
    trial = next(study.draw(point, SIZES, np.random.default_rng(1)))
    [failed], [ours] = (study.judge(answer, trial.truth).values() for answer in (None, own_method(study)(trial)))
    assert (failed >= np.max(ours) * (1 - 1e-12)).all()


@pytest.mark.parametrize("size", [7, 12], ids=["symbols", "multinomial"])
def test_counts_follow_the_paired_alternative(size):
    heavy, rng = np.array([0, 3, 5, 6, 9]), np.random.default_rng(3)
    counts = uniformity.draw_counts(size, 10, heavy, np.tile([0, 0.4], 4000), rng).toarray()
    assert (counts.sum(axis=1) == size).all()
    assert_follows(counts[::2].sum(axis=0), np.full(10, 0.1))
    assert_follows(counts[1::2].sum(axis=0), np.where(np.isin(range(10), heavy), 0.14, 0.06))
    assert_follows(np.bincount(counts[1::2, 0], minlength=size + 1), binom.pmf(range(size + 1), size, 0.14))


def test_the_oracle_has_the_risk_found_by_enumeration():
    point = {"cells": 6, "distance": 0.3}
    risk = measure(uniformity, point, [2, 5], lambda trial: paired.estimate(trial.data), 40).iloc[-1]
    assert abs(risk.value - 0.7481111111) < 4 * risk.stderr


def test_collisions_are_pairs_of_equal_symbols_and_the_testers_leave_the_data_alone():
    data = next(uniformity.draw({"cells": 16, "distance": 0.2}, [10], np.random.default_rng(4))).data
    dense = data.counts.toarray()
    pairs = np.array([sum(math.comb(count, 2) for count in row) for row in dense])
    paired.estimate(data)
    assert (collision.collisions(data.counts) == pairs).all()
    assert (collision.estimate(data) == (pairs > 45 * 1.08 / 16)).all()
    assert (data.counts.toarray() == dense).all()


def test_the_p_value_of_two_symbols_is_the_binomial_one():
    exact = binomtest(20, 30).pvalue
    found = collision.uniformity_p_value([20, 10], resamples=40000, rng=5)
    assert abs(found - exact) < 4 * math.sqrt(exact / 40000)


def test_the_p_value_of_a_sparse_sample_is_the_birthday_chance():
    exact = 1 - math.perm(365, 10) / 365**10
    found = collision.uniformity_p_value(np.bincount([0, *range(9)], minlength=365), resamples=40000, rng=6)
    assert abs(found - exact) < 4 * math.sqrt(exact / 40000)


@pytest.mark.parametrize("counts", [[1.5, 2], [-1, 5], [[1, 2], [3, 4]], [9], [1, 0], [math.nan, 3]])
def test_bad_counts_are_refused(counts):
    with pytest.raises(InputError):
        collision.uniformity_p_value(counts)
