"""Each fast kernel and shortcut against a slow, obvious version."""

import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp, ndtr, ndtri
from support import assert_follows

from nstar.measure.resampling import critical_value
from nstar.paths import average, decoding, glrt, quadratic, responses
from nstar.paths.bayes import streamed_log_ratio
from nstar.paths.calibration import Polynomials, Sweep, locate
from nstar.paths.families import FAMILIES
from nstar.paths.fields import Fields
from nstar.paths.layout import lattice, strip
from nstar.paths.noise import fill_normal
from nstar.paths.orthant import Orthant
from nstar.paths.renormalised import Renormalised
from nstar.paths.walks import draw_paths, named_path, undirected_nodes


def test_noise_is_normal_and_independent():
    field = np.empty(2_000_001, np.float32)
    fill_normal(field, np.random.default_rng(1))
    edges = np.r_[-np.inf, np.arange(-4.4, 4.41, 0.1), np.inf]
    assert_follows(np.histogram(field, edges)[0], np.diff(ndtr(edges)))
    cells = np.searchsorted(ndtri(np.arange(1, 8) / 8), field[: 2048 * 900]).reshape(900, 2, 1024)
    for first, second in ((cells[:, 0], cells[:, 1]), (cells[..., ::2], cells[..., 1::2])):
        assert_follows(np.bincount((8 * first + second).ravel()), np.full(64, 1 / 64))


@given(st.integers(1, 4), st.integers(2, 7), st.integers(1, 7), st.booleans(), st.integers(0, 2**32))
def test_strips_against_enumeration(rows, columns, step, pinned, seed):
    layout, mu = strip(rows, columns, step, seed % columns if pinned else None), 0.7
    array = np.random.default_rng(seed).integers(-3, 4, (rows, columns)).astype(float)
    paths = np.array(list(product(range(columns), repeat=rows)))
    paths = paths[(np.abs(np.diff(paths)) <= step).all(axis=1) & ((paths[:, 0] == layout.start) | (not pinned))]
    sums = array[np.arange(rows), paths].sum(axis=1)
    moves = (np.abs(paths[:, :-1, None] - np.arange(columns)) <= step).sum(axis=2)
    logs = mu * sums - rows * mu * mu / 2 - np.log(moves).sum(axis=1) - math.log(1 if pinned else columns)
    assert glrt.largest_sum(layout, array.ravel()) == sums.max()
    assert decoding.best_path(layout, array.ravel())[::-1].tolist() == min(paths[sums == sums.max(), ::-1].tolist())
    assert decoding.log_ratio(layout, array.ravel(), mu) == pytest.approx(logsumexp(logs))
    visits = np.einsum("p,pik->ik", np.exp(logs - logsumexp(logs)), paths[..., None] == np.arange(columns))
    assert decoding.posterior(layout, array.ravel(), mu) == pytest.approx(visits)


@pytest.mark.parametrize(("a", "prior"), [(0, "uniform"), (0, "polya"), (1, "uniform")])
def test_streamed_ratio_follows_a_path_on_the_edge(a, prior):
    layout = lattice(600, a)
    field = np.random.default_rng(1).standard_normal(layout.size).astype(np.float32)
    field[layout.nodes(named_path("edge", layout))] += 1.3
    exact = decoding.log_ratio(layout, field, 1.3, prior)
    assert streamed_log_ratio(layout, field, 1.3, 1.3**2 / 2, prior) == pytest.approx(exact, abs=1e-3)


def test_polya_walk_is_uniform_on_each_row():
    paths = draw_paths("polya", lattice(9), 20_000, np.random.default_rng(1))
    for row in (4, 8):
        assert_follows(np.bincount(paths[:, row]), np.full(row + 1, 1 / (row + 1)))


def test_glrt_crossings_are_exact():
    fields = Fields(lattice(48, 1), 60, 1)
    for kind, response in responses.glrt_responses(fields, ["edge", "hm"], 0.05).items():
        critical, paths = critical_value(response.nulls, 0.05), fields.paths(kind)
        for trial, (field, signal) in enumerate(zip(fields.noise(), response.signals, strict=True)):
            with fields.planted(field, trial, paths[trial], signal):
                found = glrt.largest_sum(fields.lattice, field)
            assert found == pytest.approx(critical, abs=2e-3) if signal else found > critical


def test_polynomials_in_the_signal_equal_planting():
    fields, kinds, signal = Fields(lattice(40, 0.5), 5, 1), ["saw", "uniform", "undirected"], 2.3
    layout = fields.lattice
    plain, isotropic = (quadratic.Quadratic(layout, flag, float) for flag in (False, True))
    forms = Renormalised(layout, dtype=float)
    p2, p3 = responses.renormalised_responses(fields, kinds, 0.05)
    cases = [
        (responses.quadratic_responses(fields, kinds, 0.05), lambda x: plain(x) / plain.null_variance**0.5),
        (
            responses.quadratic_responses(fields, kinds, 0.05, True),
            lambda x: isotropic(x) / isotropic.null_variance**0.5,
        ),
        (
            responses.average_responses(fields, kinds, 0.05),
            lambda x: average.weighted_average(layout, x) / average.variance(layout) ** 0.5,
        ),
        (p2, lambda x: forms(x)[0]),
        (p3, lambda x: forms(x)[1]),
    ]
    for (found, statistic), kind in product(cases, kinds):
        for trial, (field, nodes) in enumerate(zip(fields.noise(), fields.paths(kind), strict=True)):
            with fields.planted(field, trial, nodes, signal):
                assert found[kind].values(signal)[trial] == pytest.approx(statistic(field), rel=1e-4, abs=1e-4)


def test_a_trial_counts_its_last_crossing():
    curves = np.array([[5.0, 0, 1], [3, -4, 1], [-400, 0, 1], [-1, 0, 0]])
    assert Polynomials(0.05, np.zeros(4), curves).crossings(0.0) == pytest.approx([0, 3, 20, np.inf], abs=1e-3)


def test_undirected_paths_are_no_harder_than_directed_ones():
    layout, n = lattice(7, 0.3), 7
    paths = [[(0, k)] for k in range(layout.first)]
    for _ in range(n - 1):
        paths = [
            [*path, (i, k)]
            for path in paths
            for i, k in np.add(path[-1], [[1, 0], [1, 1], [-1, 0], [-1, -1]]).tolist()
            if i >= 0 and 0 <= k < layout.first + i and (i, k) not in path
        ]
    form, drawn = quadratic.Quadratic(layout, isotropic=True, dtype=float), set()
    for path in paths:
        rows, columns = np.transpose(path)
        field = np.bincount(layout.offsets[rows] + columns, minlength=layout.size).astype(float)
        drawn.add(tuple(layout.offsets[rows] + columns))
        assert average.weighted_average(layout, field) >= average.variance(layout) - 1e-12
        assert form(field) >= quadratic.unit_mean(n) - 1e-9
        assert rows[-1] < n - 1 or form(field) == pytest.approx(quadratic.unit_mean(n))
    rng = np.random.default_rng(1)
    assert {tuple(undirected_nodes(layout, rng)) for _ in range(200)} <= drawn


def test_orthant_against_enumeration():
    n, dimension, mu = 5, 3, 0.8
    nodes = sorted((node for node in product(range(n), repeat=dimension) if sum(node) < n), key=sum)
    field = np.random.default_rng(1).standard_normal(len(nodes))
    value = dict(zip(nodes, field, strict=True))
    sums = [
        sum(value[tuple(steps[:t].count(axis) for axis in range(dimension))] for t in range(n))
        for steps in product(range(dimension), repeat=n - 1)
    ]
    expected = logsumexp(mu * np.array(sums) - n * mu * mu / 2) - math.log(len(sums))
    assert Orthant(n, dimension).log_ratios(field[:, None], mu) == pytest.approx([expected])


@pytest.mark.parametrize("family", FAMILIES)
def test_power_from_nulls_alone_equals_planting(family):
    fields, signals = Fields(lattice(24), 3000, 1, family), np.array([0.7])
    nulls, planted = responses.run_signals(
        fields, responses.bayes_statistic(fields, "uniform"), ["uniform"], signals, 3000
    )
    tilted, counted = Sweep(0.05, nulls, signals).rejections(0.7), Sweep(0.05, nulls, signals, planted).rejections(0.7)
    assert abs(tilted.mean() - counted.mean()) < 4 * math.sqrt((tilted.var() + counted.var()) / 3000)


def test_power_from_few_nulls_is_unbiased():
    """For one normal observation, the power of each small calibration is known exactly."""
    mu, noise = 3.0, np.random.default_rng(1).standard_normal((4000, 40))
    found = Sweep(0.05, mu * noise - mu * mu / 2, np.arange(4000)).scores().mean(axis=1)
    gaps = found - ndtr(mu - critical_value(noise, 0.05))
    assert abs(gaps.mean()) < 4 * gaps.std() / math.sqrt(len(gaps))


@pytest.mark.parametrize("guess", [0.3, 3.0, 30.0])
def test_the_search_widens_until_it_holds_the_crossing(guess):
    noise = ndtri((np.arange(4000) + 0.5) / 4000)

    def run(signals, trials):
        return Sweep(0.05, np.tile(noise, (len(signals), 1)), signals, noise + signals[:, None])

    assert locate(run, 4000, 0.95, np.array([guess])).signal_for(0.95) == pytest.approx(2 * ndtri(0.95), rel=0.005)


def test_the_bootstrap_interval_covers_an_exact_critical_signal():
    rng, covered = np.random.default_rng(1), 0
    for _ in range(100):
        nulls = rng.standard_normal(200)
        found = Polynomials(0.05, nulls, np.column_stack([nulls, np.ones(200)])).critical_signal(0.95, rng)
        covered += found.low <= 2 * ndtri(0.95) <= found.high
    assert covered >= 88
