import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from slow_ising import random_model

from nstar.errors import InputError
from nstar.ising import Counts, Restarts, ebic, learn, regressions, sample
from nstar.ising.dense import minimise_densely
from nstar.ising.losses import LOGISTIC
from nstar.ising.regressions import solve_each

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def whole_path(spins, gamma=0.25):
    """The EBIC's choice among all 100 fits, with the scores and the standardising done the obvious way."""
    n, p = spins.shape
    x = (spins + 1) / 2
    z = (x - x.mean(axis=0)) / x.std(axis=0)
    largest = np.abs(z.T @ (x - x.mean(axis=0)) * (1 - np.eye(p))).max(axis=0) / n

    def solve(block):
        nodes, own = block.nodes, (np.arange(len(block.nodes)), block.nodes)
        thetas, fits, scores, deviances = np.zeros((len(nodes), p)), [], [], []
        for shrink in np.geomspace(1, 0.01 if n < p - 1 else 1e-4, 100):
            block.minimise(thetas, LOGISTIC, block.distinct(4 * shrink * np.outer(largest[nodes], x.std(axis=0))))
            slopes = np.where(np.abs(thetas) < 1e-9, 0.0, thetas)
            slopes[own] = 0
            deviance = 2 * np.logaddexp(0, -2 * spins[:, nodes] * (spins @ slopes.T + thetas[own])).sum(axis=0)
            ended = deviances[-1] < 0.001 * deviances[0] if deviances else False
            deviances.append(deviance)
            scores.append(
                np.where(ended, np.inf, deviance) + (slopes != 0).sum(axis=1) * (np.log(n) + 2 * gamma * np.log(p - 1))
            )
            fits.append(slopes)
        return (block.share(np.array(fits)[np.argmin(scores, axis=0), own[0]]),)

    return solve_each(Counts.from_spins(spins), solve)[0]


def varying_draws(size, strength, n, seed):
    spins = sample(random_model(size, strength / size**0.5, seed), n, rng=seed)
    return spins[:, np.abs(spins.sum(axis=0)) < n - 2]


@pytest.mark.parametrize("bounded_up_to", [ebic.BOUNDED_UP_TO, 0])
@given(st.integers(3, 18), st.sampled_from([0.4, 1.0, 1.8]), st.sampled_from([60, 300, 1200]), st.integers(0, 999))
def test_the_shortened_search_finds_the_best_of_the_whole_path(bounded_up_to, size, strength, n, seed):
    spins = varying_draws(size, strength, n, seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ebic, "BOUNDED_UP_TO", bounded_up_to)
        rows = learn(spins, rule="or").rows
    assert rows - np.diag(rows.diagonal()) == pytest.approx(whole_path(spins), abs=1e-3)


@pytest.mark.parametrize(("method", "ridge"), [("ridge", 1), ("plain", 0)])
@given(st.integers(1, 20), st.integers(0, 999))
def test_dense_fits_are_stationary(method, ridge, size, seed):
    spins = varying_draws(size, 0.5, 2000, seed)
    fit = learn(spins, method)
    assert not fit.unconverged
    for node, theta in enumerate(fit.rows):
        x = spins * spins[:, [node]]
        x[:, node] = spins[:, node]
        assert np.abs(ridge * theta - 2 * expit(-2 * x @ theta) @ x).max() < 1e-4


@pytest.mark.parametrize("method", ["ridge", "plain"])
@pytest.mark.parametrize(("size", "rows"), [(19, 3000), (90, 700)])
def test_steps_without_a_hessian_reach_the_same_fit(method, size, rows, monkeypatch):
    """One strong factor, rare values and a twin; with few rows, some nodes have no unpenalised optimum."""
    rng, solved = np.random.default_rng(size), []
    spins = np.where(rng.normal(size=(rows, 1)) + rng.normal(size=(rows, size)) > rng.uniform(-1, 2, size), 1, -1)
    spins[:, 3] = -spins[:, 11]
    monkeypatch.setattr(regressions, "_DENSE_FROM", 10**6)
    exact = learn(spins, method)
    monkeypatch.setattr(regressions, "_DENSE_FROM", 0)
    monkeypatch.setattr(
        regressions, "minimise_densely", lambda *all: solved.append(minimise_densely(*all)) or solved[-1].copy()
    )
    found = learn(spins, method, cores=1)
    assert np.concatenate(solved).mean() > 0.5
    assert found.unconverged == exact.unconverged
    settled = np.delete(np.arange(size), list(exact.unconverged))
    assert np.abs(found.rows - exact.rows)[settled].max() < 1e-4


# With a twin, the logarithmic loss has no minimum.
@pytest.mark.parametrize("method", ["ebic", "rise", "rple", "ridge", "plain"])
def test_twin_columns_make_no_result_depend_on_their_order(method):
    base = varying_draws(5, 1.2, 500, 1)
    spins = np.column_stack([base, base[:, 1], -base[:, 1], -base[:, 3]])
    first = learn(spins, method)
    for seed in range(4):
        order = np.random.default_rng(seed).permutation(8)
        assert learn(spins[:, order], method).rows == pytest.approx(first.rows[np.ix_(order, order)], abs=1e-4)


@pytest.mark.parametrize("method", ["ebic", "rple", "ridge", "plain"])
def test_updates_teach_the_model_too(method):
    model = random_model(6, 0.4, 2)
    fit = learn(Restarts(model, rng=0).advance(10**6).counts(), method)
    assert fit.model.couplings == pytest.approx(model.couplings, abs=0.03)


def test_the_fit_does_not_depend_on_the_cores():
    spins = np.random.default_rng(0).choice([-1, 1], (400, 70))
    spins[:300, 1::2] = spins[:300, ::2]
    one, three = (learn(spins, cores=cores) for cores in (1, 3))
    assert np.array_equal(one.rows, three.rows)
    assert one.couplings[np.arange(0, 70, 2), np.arange(1, 70, 2)].all()


def test_a_refit_keeps_the_edges_and_undoes_the_shrinkage():
    spins = np.repeat([[-1, -1], [-1, 1], [1, -1], [1, 1]], [80, 20, 30, 70], axis=0)
    assert learn(spins, "rple", 0.1).couplings[0, 1] < 0.5
    assert learn(spins, "rple", 0.1, refit=True).couplings[0, 1] == pytest.approx(np.log(80 * 70 / 600) / 4)
    assert not learn(spins, "plain", threshold=0.6, refit=True).couplings.any()


def test_leaving_out_and_separation_are_warned_of():
    spins = np.repeat([[-1, -1, 1], [1, 1, 1], [1, -1, 1]], 10, axis=0)
    with pytest.warns(UserWarning, match=r"\[2\] hardly vary"), pytest.warns(UserWarning, match=r"\[0, 1\] did not"):
        assert np.isfinite(learn(spins, "plain").rows).all()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "lasso"}, "choose from ebic"),
        ({"penalty": 0.1}, "takes no penalty"),
        ({"method": "ridge", "penalty": 0}, "positive"),
        ({"gamma": -1}, "gamma"),
        ({"threshold": np.nan}, "threshold"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        learn([[1, -1], [-1, 1]], **options)
