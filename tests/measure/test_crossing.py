import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import ndtri
from scipy.stats import binomtest

from nstar.measure.crossing import Target, crossing
from nstar.measure.mean import mean
from nstar.measure.search import search

SIZES = np.round(20 * 2 ** (np.arange(24) / 2))


def random_walks(rng, replicates, drift):
    """Nested sums of N(drift, 1): the sign of a sum is right with chance Phi(drift sqrt(n)), but can relapse."""
    more = np.diff(SIZES, prepend=0)[:, None]
    return rng.normal(drift * more, np.sqrt(more), (len(SIZES), replicates)).cumsum(axis=0)


def searched(scores, target, start=0):
    rungs = search(lambda count, rungs: scores[rungs, :count], len(scores), scores.shape[1], target, start)
    return crossing(SIZES[rungs], scores[rungs], target)


@pytest.mark.parametrize(
    ("problem", "level", "replicates"),
    [
        ("sign", 0.97, 280),
        ("sign", 0.97, 140),
        ("sign", 0.8, 50),
        ("rare event", 0.97, 200),
        ("risk", 0.5, 400),
    ],
)
def test_the_interval_covers_an_exactly_known_n_star(problem, level, replicates):
    rng, covered, errors, runs = np.random.default_rng(0), 0, [], 400
    for exact in np.exp(rng.uniform(np.log(500), np.log(2000), runs)):
        if problem == "sign":
            found = searched(random_walks(rng, replicates, ndtri(level) / exact**0.5) > 0, Target(level))
        elif problem == "rare event":
            found = searched(rng.exponential(-exact / np.log1p(-level), replicates) < SIZES[:, None], Target(level))
        else:
            # N(0, 1) against N(shift, 1): E min(1, L) under the null is 2 Phi(-shift sqrt(n) / 2).
            shift = -2 * ndtri(level / 2) / exact**0.5
            log_ratio = shift * random_walks(rng, replicates, 0) - SIZES[:, None] * shift**2 / 2
            found = searched(np.exp(np.minimum(log_ratio, 0)), Target(level, rising=False))
        covered += found.low <= exact <= found.high
        errors.append(np.log(found.value / exact))
    assert binomtest(covered, runs, 0.95, alternative="less").pvalue > 0.001
    assert covered < runs, "an interval that never misses is wider than it need be"
    assert binomtest(int(np.sum(np.array(errors) > 0)), runs).pvalue > 0.001, (
        "n* should be too high as often as too low"
    )


def test_a_crossing_outside_the_ladder_is_censored():
    never, always = (
        searched(np.zeros((24, 200), bool), Target(0.9)),
        searched(np.ones((24, 200), bool), Target(0.9), 7),
    )
    assert never.censored and (never.low, never.high) == (SIZES[-1], np.inf)
    assert always.censored and (always.low, always.high) == (0, SIZES[0])


def test_too_few_replicates_leave_the_interval_open():
    found = searched(np.tile((SIZES > 1000)[:, None], 20), Target(0.97))
    assert 900 < found.value < 1300
    assert found.high == np.inf


@given(st.integers(0, 9999), st.integers(1, 60), st.floats(0.02, 0.98), st.booleans(), st.booleans())
def test_the_interval_holds_the_estimate_whatever_the_curve(seed, replicates, level, rising, rates):
    rng = np.random.default_rng(seed)
    scores = rng.random((24, replicates)) * 2 * rng.random((24, 1))
    found = searched(scores > 0.5 if rates else scores, Target(level, rising=rising), seed % 24)
    assert found.low <= found.high
    assert found.censored or found.low * (1 - 1e-12) <= found.value <= found.high * (1 + 1e-12)


@pytest.mark.parametrize("successes", [0, 3, 20])
def test_a_rate_has_wilsons_interval(successes):
    rate = mean(np.arange(20) < successes)
    assert (rate.low, rate.high) == pytest.approx(binomtest(successes, 20).proportion_ci(method="wilson"))
