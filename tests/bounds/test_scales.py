"""Bounds that are missing, too large, or on the other scale of risk; and the reductions."""

import math

import numpy as np
import pytest

from nstar.bounds.bound import Bound, best
from nstar.bounds.divergences import discrete, gaussian
from nstar.bounds.fano import fano
from nstar.bounds.packings import greedy_packing
from nstar.bounds.reductions import any_wrong, assouad, least_samples, to_estimation
from nstar.bounds.scores import rejection_scores
from nstar.bounds.second_moment import log_moment_for_risk, mixture, overlap_blocks, overlap_subsets
from nstar.bounds.two_point import affinity_upper, coins, coupling, neyman_pearson

SUM, AVERAGE = coupling(0.5, 1), Bound("given", "risk_average", 0.25)
MISSING = Bound.missing("theorem", "risk_sum", "needs d >= 11")


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Bound("given", "risk", 0.5),
        lambda: best([SUM, AVERAGE]),
        lambda: least_samples(lambda n: fano(2, n), risk_sum=0.5),
        lambda: least_samples(lambda n: SUM, risk_sum=0.5, risk_average=0.25),
        lambda: least_samples(lambda n: SUM),
        lambda: to_estimation(Bound("given", "n_star", 3), 1),
        lambda: to_estimation(affinity_upper(gaussian(0, 1, 1, 1)), 1),
    ],
)
def test_scales_and_sides_cannot_be_mixed(mistake):
    with pytest.raises(ValueError, match=r"risk|n_star"):
        mistake()


def test_a_target_must_name_its_scale():
    with pytest.raises(TypeError):
        log_moment_for_risk(0.5)


@pytest.mark.parametrize("risk", [SUM, AVERAGE])
def test_reductions_convert_the_scale(risk):
    assert to_estimation(risk, 8).value == 2
    assert assouad(risk, 3, 8).value == 6
    assert any_wrong(risk, 2).value == pytest.approx(1 - 0.75**2)


def test_a_missing_bound_stays_missing_with_its_reason():
    for bound in (
        MISSING.as_average(),
        best([MISSING]),
        to_estimation(MISSING, 1),
        any_wrong(MISSING, 2),
        least_samples(lambda n: MISSING, risk_sum=0.5),
    ):
        assert not bound.valid and math.isnan(bound.value) and bound.reason == MISSING.reason
    assert best([MISSING, SUM, coupling(0.5, 2)]).value == 0.5
    assert "infinite" in overlap_blocks(2, 1).samples(np.array([0, np.inf]), risk_sum=0.5).reason


def test_a_bound_beyond_floats_keeps_its_log():
    huge = Bound.from_log("theorem", "n_star", 1000 * math.log(10))
    assert huge.valid and math.isnan(huge.value) and "10^1000.00" in huge.reason
    assert best([Bound("small", "n_star", 1e300), huge]).log_value == huge.log_value


@pytest.mark.parametrize(("tv", "symmetric", "one_sided"), [(1, 1, 1), (0.5, 9, 4), (0.2, 67, 11), (0.05, 1081, 45)])
def test_least_samples_on_both_scales(tv, symmetric, one_sided):
    for target in ({"risk_average": 0.05}, {"risk_sum": 0.1}):
        assert least_samples(lambda n: coins((1 - tv) / 2, (1 + tv) / 2, n), **target).value == symmetric
        assert least_samples(lambda n: coupling(tv, n), **target).value == one_sided


def test_a_target_that_is_never_met_is_no_number():
    assert "not reached" in least_samples(lambda n: coins(0.5, 0.5, n), risk_sum=0.5).reason


def test_rejections_add_the_two_errors():
    assert rejection_scores([0, 1, 1, 0], [1, 1, 0, 0])["risk_sum"].tolist() == [0, 1, 2, 1]


@pytest.mark.parametrize(
    "call",
    [
        lambda: discrete([1.5, -0.5], [0.5, 0.5]),
        lambda: discrete([1, 1], [0.5, 0.5]),
        lambda: discrete([1], [0.5, 0.5]),
        lambda: gaussian(0, 1, 0, 0),
        lambda: gaussian(0, 1, 1, 1).power(-1),
        lambda: neyman_pearson(1.2),
        lambda: mixture(-1),
        lambda: fano(0, 1),
        lambda: fano(1, math.nan),
        lambda: overlap_subsets(3, 4),
        lambda: overlap_subsets(10**9, 10**8),
        lambda: greedy_packing(21, 3),
    ],
)
def test_impossible_input_raises(call):
    with pytest.raises(ValueError):
        call()
