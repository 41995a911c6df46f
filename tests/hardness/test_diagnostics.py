"""The reference values are those of R's coda 0.19-4 (Geweke, Raftery-Lewis) and ArviZ 0.23.4 (R-hat, ESS)."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter
from support import reference

from nstar.errors import InputError
from nstar.mcmc.diagnostics import diagnose
from nstar.mcmc.geweke import spectrum_at_zero
from nstar.mcmc.raftery_lewis import Precision, raftery_lewis


def autoregressive(seed, phi, chains, draws, shift):
    """Driven by Park and Miller's generator, so that any language can make the same series."""
    states = [seed := 48271 * seed % 2147483647 for _ in range(chains * draws)]
    noise = np.reshape(states, (chains, draws)) / 2147483647 - 0.5
    return lfilter([1], [1, -phi], noise) + shift * np.arange(chains)[:, None]


def normal(*shape):
    return np.random.default_rng(0).normal(size=shape)


@reference("hardness", "diagnostics")
def test_reference(entry):
    chains, value = autoregressive(**entry["inputs"]), entry["value"]
    found = diagnose(chains)
    assert chains[0, :3] == pytest.approx(value["first_three"], rel=1e-8)
    assert spectrum_at_zero(chains[0]) == pytest.approx(value["spectrum0"], rel=1e-8)
    assert found.geweke_z[0] == pytest.approx(value["geweke_z"], rel=1e-8)
    assert (found.rhat_classic, found.rhat) == pytest.approx((value["rhat_classic"], value["rhat_rank"]), rel=1e-8)
    assert (found.ess_bulk, found.ess_tail) == pytest.approx((value["ess_bulk"], value["ess_tail"]), rel=1e-3)
    for name, run in (
        ("raftery_lewis_default", found.raftery_lewis[0]),
        ("raftery_lewis_q50_r025_s90", raftery_lewis(chains[0], Precision(0.5, 0.025, 0.9))),
    ):
        assert {"thin": run.thin, "M": run.burn_in, "N": run.total, "Nmin": run.minimum} == value[name]


def test_independent_draws_raise_an_alarm_about_one_time_in_twenty_however_many_chains():
    alarms = [diagnose(chains).check("Geweke").passed is False for chains in normal(150, 8, 2000)]
    assert 0.01 < np.mean(alarms) < 0.12


def test_each_kind_of_problem_is_named():
    def failed(chains):
        return {name for name, check in diagnose(chains).checks.items() if check.passed is False}

    good = normal(4, 6000)
    assert diagnose(good).verdict == "no problem detected"
    assert failed(good + np.arange(4)[:, None]) == {"Gelman-Rubin", "rank R-hat", "ESS"}
    assert "rank R-hat" in failed(good * [[1], [1], [1], [3]])
    assert failed(good + 0.4 * (np.arange(6000) < 600)) == {"Geweke"}
    assert {"ESS", "Raftery-Lewis"} <= failed(lfilter([1], [1, -0.99], good))


@pytest.mark.parametrize("chains", [np.ones((4, 5000)), normal(4, 99), normal(3, 1), np.empty((2, 0))])
def test_constant_or_short_chains_are_undefined(chains):
    found = diagnose(chains)
    assert found.verdict == "undefined"
    assert np.isnan([found.rhat, found.rhat_classic, found.ess_bulk, found.ess_tail, *found.geweke_z]).all()
    assert not any(found.raftery_lewis)
    assert all(check.passed is None for check in found.checks.values())


def test_one_stuck_chain_is_named():
    found = diagnose([normal(500), np.full(500, 0.1)], names=["moving", "frozen"])
    assert found.verdict == "undefined"
    assert "chain frozen" in found.undefined[0]
    assert math.isfinite(found.geweke_z[0])


def test_what_cannot_be_judged_does_not_pass():
    checks = diagnose(normal(1000)).checks
    assert {name for name in checks if checks[name].passed is None} == {"Gelman-Rubin", "rank R-hat", "Raftery-Lewis"}
    assert diagnose(normal(4, 5000) > -2).checks["ESS"].passed is None
    assert raftery_lewis(np.arange(5000.0), Precision()) is None


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_units_do_not_matter(scale):
    plain, scaled = diagnose(normal(2, 4000)), diagnose(scale * normal(2, 4000))
    assert [scaled.rhat_classic, *scaled.geweke_z] == pytest.approx([plain.rhat_classic, *plain.geweke_z])
    assert scaled.raftery_lewis == plain.raftery_lewis


@pytest.mark.filterwarnings("error")
@given(st.lists(st.tuples(st.integers(-2, 2), st.integers(1, 90)), min_size=1, max_size=12), st.integers(1, 3))
def test_sticky_discrete_chains_always_get_a_reason(runs, count):
    chain = np.repeat(*np.transpose(runs))
    found = diagnose([np.roll(chain, 7 * shift) for shift in range(count)], precision=Precision(0.5, 0.2))
    assert all(bool(check.reason) != bool(check.passed) for check in found.checks.values())


@pytest.mark.parametrize("chains", [[[1, 2], [3]], [["a"]], np.zeros((2, 2, 2)), [[1, math.nan]], np.empty((0, 5))])
def test_bad_arrays_are_refused(chains):
    with pytest.raises(InputError):
        diagnose(chains)
