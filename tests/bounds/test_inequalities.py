"""The toolkit against enumeration, and against high-precision arithmetic where floats run out."""

import itertools
import math
from collections import Counter

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, multivariate_normal

from nstar.bounds import two_point
from nstar.bounds.divergences import (
    Divergences,
    discrete,
    gaussian,
    log_chi2,
    log_log1p,
    log_total_variation,
    total_variation,
)
from nstar.bounds.fano import fano, information_centre, information_needed, information_pairwise
from nstar.bounds.packings import gilbert_varshamov, greedy_packing
from nstar.bounds.second_moment import (
    log_moment_for_power,
    log_moment_for_risk,
    mixture,
    overlap_blocks,
    overlap_signs,
    overlap_subsets,
)

laws = st.lists(st.integers(0, 9), min_size=3, max_size=3).filter(any).map(lambda w: np.array(w) / sum(w))
chances = st.integers(0, 20).map(lambda k: k / 20)


def product(law, n):
    return np.prod(list(itertools.product(law, repeat=n)), axis=1)


@given(laws, laws, st.integers(1, 4))
def test_two_point_bounds_enclose_the_exact_risk(p, q, n):
    whole, tv = discrete(p, q).power(n), total_variation(product(p, n), product(q, n))
    assert vars(whole) == pytest.approx(vars(discrete(product(p, n), product(q, n))), abs=1e-12)
    lower = [bound(whole) for bound in (two_point.pinsker, two_point.bretagnolle_huber, two_point.affinity)]
    lower += [mixture(whole.log1p_chi2), two_point.coupling(total_variation(p, q), n)]
    risk = two_point.neyman_pearson(tv).value
    assert all(0 <= bound.value <= risk + 1e-12 for bound in lower)
    assert risk <= two_point.affinity_upper(whole).value + 1e-12


def test_two_point_formulas():
    whole = Divergences(kl=0.72, kl_reverse=0.5, log1p_chi2=math.log(1.64), log_affinity=math.log(0.6))
    assert two_point.pinsker(whole).value == pytest.approx(0.5)
    assert two_point.bretagnolle_huber(whole).value == pytest.approx(math.exp(-0.5) / 2)
    assert two_point.affinity(whole).value == pytest.approx(0.2)
    assert mixture(whole.log1p_chi2).value == pytest.approx(0.6)
    assert mixture(log_moment_for_risk(risk_sum=0.3)).value == pytest.approx(0.3)
    assert log_moment_for_power(level=0.05, power=0.95) == pytest.approx(
        discrete([0.05, 0.95], [0.95, 0.05]).log1p_chi2
    )
    assert two_point.divergence_needed(0.9) == pytest.approx(discrete([0.1, 0.9], [0.9, 0.1]).kl)
    n = two_point.coupling_samples(math.log(0.1), risk_sum=0.3).value
    assert two_point.coupling(0.1, n).value == pytest.approx(0.3)


@given(chances, chances, st.integers(0, 40))
def test_coins_against_the_sum_over_counts(first, second, n):
    overlap = np.minimum(*(binom.pmf(range(n + 1), n, chance) for chance in (first, second))).sum()
    assert two_point.coins(first, second, n).value == pytest.approx(overlap, rel=1e-9)


def test_gaussian_divergences_against_a_fine_grid():
    first, second = ([0, 0.2], [[1, 0.3], [0.3, 0.8]]), ([0.5, -0.3], [[0.7, -0.1], [-0.1, 0.6]])
    grid = np.stack(np.meshgrid(*[np.linspace(-12, 12, 121)] * 2), axis=-1)
    p, q = (multivariate_normal(*law).pdf(grid) * 0.2**2 for law in (first, second))
    assert vars(gaussian(*first, *second)) == pytest.approx(vars(discrete(p, q)), rel=1e-8)
    assert gaussian(0, 1, 0, 2).log1p_chi2 == math.inf


def test_close_laws_keep_their_digits():
    gap = 2.0**-26
    found = discrete([0.5, 0.5], [0.5 - gap, 0.5 + gap])
    assert vars(found) == pytest.approx(
        vars(Divergences(2 * gap**2, 2 * gap**2, 4 * gap**2, -(gap**2) / 2)), rel=1e-6, abs=0
    )


def test_divergences_in_logs():
    p, q = np.array([0.5, 0.3, 0.2]), np.array([0.2, 0.2, 0.6])
    assert math.exp(log_log1p(log_chi2(np.log(p), np.log(q / p)))) == pytest.approx(discrete(p, q).log1p_chi2)
    assert math.exp(log_total_variation(np.log(p), np.log(q / p))) == pytest.approx(0.4)
    # An outcome of chance e^-5000 becomes e^-4000 likely.
    log_null, log_ratio = np.array([0.0, -5000]), np.array([0.0, 1000])
    assert log_log1p(log_chi2(log_null, log_ratio)) == pytest.approx(-3000)
    samples = two_point.coupling_samples(log_total_variation(log_null, log_ratio), risk_sum=0.5)
    assert samples.log_value == pytest.approx(4000 + math.log(math.log(2)), abs=1e-9)


@pytest.mark.parametrize(
    ("overlap", "alternatives"),
    [
        (overlap_subsets(6, 2), [row for row in itertools.product([0, 1], repeat=6) if sum(row) == 2]),
        (overlap_subsets(5, 4), 1 - np.eye(5)),
        (overlap_subsets(3, 3), np.ones((1, 3))),
        (overlap_blocks(3, 2), np.repeat(np.eye(3), 2, axis=1)),
        (overlap_blocks(1, 2), np.ones((1, 2))),
        (overlap_signs(5), list(itertools.product([-1, 1], repeat=5))),
    ],
)
def test_overlap_laws_against_all_pairs(overlap, alternatives):
    shared = (np.array(alternatives) @ np.transpose(alternatives)).ravel()
    law = {value: count / len(shared) for value, count in Counter(shared).items()}
    assert dict(zip(overlap.values, np.exp(overlap.log_chances), strict=True)) == pytest.approx(law)
    n = overlap.samples(0.1 * overlap.values, risk_sum=0.5).value
    assert np.exp(0.1 * n * shared).mean() == pytest.approx(2)


@pytest.mark.parametrize("changed", [1, 40, 300])
def test_a_billion_units_and_a_kernel_too_small_for_a_float(changed):
    units, overlap = 10**9, overlap_subsets(10**9, changed)
    log_n = overlap.samples(overlap.values, risk_sum=0.5, log_scale=-1000).log_value
    with mpmath.workdps(40):
        x = mpmath.exp(mpmath.mpf(log_n) - 1000)
        ways = (math.comb(changed, h) * math.comb(units - changed, changed - h) for h in range(changed + 1))
        moment = sum(count * mpmath.exp(x * h) for h, count in enumerate(ways)) / math.comb(units, changed)
    assert float(moment) == pytest.approx(2, rel=1e-10)


@pytest.mark.parametrize("hypotheses", [2, 3, 50])
@pytest.mark.parametrize("error", [1e-6, 0.1, 0.45])
def test_sharp_fano_is_an_equality_for_the_symmetric_channel(hypotheses, error):
    channel = np.where(np.eye(hypotheses), 1 - error, error / (hypotheses - 1))
    information = information_centre([discrete(channel.mean(axis=0), row).kl for row in channel])
    assert fano(math.log(hypotheses), information).value == pytest.approx(error, rel=1e-8)


@given(st.lists(laws, min_size=2, max_size=8))
def test_the_forms_of_fano_are_ordered_below_the_least_error(rows):
    channel, log_m = np.array(rows), math.log(len(rows))
    information = information_centre([discrete(channel.mean(axis=0), row).kl for row in channel])
    assert information <= information_pairwise([[discrete(q, p).kl for q in channel] for p in channel]) + 1e-12
    errors = [fano(log_m, information, form).value for form in ("weak", "entropy", "sharp")]
    assert (np.diff([0, *errors, 1 - channel.max(axis=0).sum() / len(rows)]) >= -1e-7).all()


@pytest.mark.parametrize("form", ["weak", "entropy", "sharp"])
@pytest.mark.parametrize("log_m", [math.log(10), math.lgamma(10**6)])
def test_information_needed_inverts_fano(form, log_m):
    assert fano(log_m, information_needed(log_m, risk_average=0.05, form=form), form).value == pytest.approx(0.05)
    assert information_needed(math.log(10), risk_average=0.95, form=form) == 0


@pytest.mark.parametrize(("length", "distance"), [(1, 1), (5, 1), (6, 2), (8, 3), (9, 4), (10, 5), (7, 7)])
def test_packings_against_the_plain_search(length, distance):
    kept = []
    for word in range(2**length):
        if all((word ^ other).bit_count() >= distance for other in kept):
            kept.append(word)
    assert greedy_packing(length, distance).tolist() == kept
    ball = sum(math.comb(length, radius) for radius in range(distance))
    assert gilbert_varshamov(length)[distance] == math.ceil(2**length / ball) <= len(kept)
