"""Every entry of tests/reference/dynamics.json. The retina values are those of Dutt et al.'s notebook."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.special import entr
from slow_ising import all_states, numbers, objective, update_matrices
from support import assert_follows, outside_data, reference

from nstar.ising import Counts, Model, learn
from nstar.ising.active import draw_queries
from nstar.ising.counts import unpack
from nstar.ising.estimators import Fit
from nstar.ising.solver import samples_per_node, scaled_penalty
from nstar.ising.spikes import Transitions
from nstar.studies.dynamics import neuron_fit, nodewise
from nstar.studies.dynamics.models import published_model
from nstar.studies.dynamics.neurons import read_pairs, relative_error
from nstar.studies.dynamics.recovery import open_source, signs_agree
from nstar.studies.dynamics.streak import streak_search

RETINA = "dynamics/neural/samples_T_3_binsize_200_nspins_42_v2.mat"


def spins_of(text):
    return [1 if sign == "+" else -1 for sign in text]


def loss_of(estimator):
    return estimator.removeprefix("D-").lower()


def check_fits(entry, counts, samples):
    for estimator, expected in entry["value"].items():
        penalty = np.broadcast_to(scaled_penalty(expected["c_lambda"], counts.size, samples), counts.size)
        assert penalty == pytest.approx(expected["lambda"], abs=1e-14)
        rows = learn(counts, loss_of(estimator), penalty).rows
        assert rows == pytest.approx(np.array(expected["rows"]), abs=entry["tolerance"]["rows"])
        values = [objective(counts, loss_of(estimator), penalty[u], u, row)[0] for u, row in enumerate(rows)]
        assert values == pytest.approx(expected["objective"], abs=entry["tolerance"]["objective"])


@reference("dynamics", "dynamics_fit")
def test_fit_to_updates(entry):
    times, nodes, before, values = zip(*entry["inputs"]["data"], strict=True)
    after = np.array(list(map(spins_of, before)))
    after[np.arange(len(after)), nodes] = values
    counts = Counts.from_spins(after, times, nodes)
    check_fits(entry, counts, counts.total if entry["inputs"]["lambda_rule"] == "total" else samples_per_node(counts))


@reference("dynamics", "iid_fit")
def test_fit_to_independent_draws(entry):
    times, states = zip(*entry["inputs"]["data"], strict=True)
    check_fits(entry, Counts.from_spins(list(map(spins_of, states)), times), sum(times))


@reference("dynamics", "population_fit")
def test_limit_of_infinite_data(entry):
    star = np.zeros((len(entry["inputs"]["couplings_of_one_node"]) + 1,) * 2)
    star[0, 1:] = star[1:, 0] = entry["inputs"]["couplings_of_one_node"]
    for sampler, limits in entry["value"].items():
        law = update_matrices(Model(star), sampler).mean(axis=1)
        nodes, states = np.indices(law.shape).reshape(2, -1)
        counts = Counts.from_spins(all_states(len(star))[states], np.round(law.ravel() * 1e17), nodes)
        for estimator, limit in limits.items():
            assert learn(counts, loss_of(estimator), 0).rows[0, 1:] == pytest.approx(limit, abs=entry["tolerance"])


@reference("dynamics", "active_query")
def test_queries_follow_the_entropy_law(entry):
    theta, spent = np.array(entry["inputs"]["theta"]), entry["inputs"]["samples_so_far"]
    model = Model(theta - np.diag(theta.diagonal()), theta.diagonal())
    entropy = entr(update_matrices(model, "glauber")).sum(axis=(0, 2))
    law = (1 - spent ** (-1 / 6)) * entropy / entropy.sum() + spent ** (-1 / 6) / len(entropy)
    for state, expected in entry["value"].items():
        assert law[numbers(np.array(spins_of(state)))] == pytest.approx(expected, abs=entry["tolerance"])
    drawn = draw_queries(model, spent, 2_000_000, np.random.default_rng(0))
    assert_follows(np.bincount(numbers(unpack(drawn, model.size))), law)


@reference("dynamics", "search_ladder")
def test_the_authors_search_steps(entry):
    for failures, size in entry["value"]["m_after_failures"].items():
        outcomes = itertools.chain([False] * int(failures), itertools.repeat(True))
        assert streak_search(lambda _, outcomes=outcomes: next(outcomes), entry["inputs"]["start"]) == size


def optima(pairs):
    """The D-RISE fit, then the corners of the set of optima that it belongs to.

    Some cells agree in every sample of a rarely updated node. Any split of that node's weight between
    them is optimal, so a few of the expected values can only be placed within the range of the optima.
    """
    counts, fit = pairs.counts(), neuron_fit.estimate(pairs, "updates", 0.4)
    penalty = scaled_penalty(0.4, 42, counts.total)
    rows, ties = learn(counts, "rise", penalty).rows, set()
    for node, cell in np.argwhere(rows - np.diag(rows.diagonal())):
        spins = counts.spins[counts.nodes == node]
        twins = tuple(other for other in np.flatnonzero((spins == spins[:, [cell]]).all(axis=0)) if other != node)
        ties |= {(node, twins)} if len(twins) > 1 else set()
    yield fit
    for winners in itertools.product(*(twins for _, twins in ties)):
        corner = rows.copy()
        for (node, twins), winner in zip(ties, winners, strict=True):
            corner[node, list(twins)] = 0
            corner[node, winner] = rows[node, list(twins)].sum()
        for node, _ in ties:
            losses = [objective(counts, "rise", penalty, node, each[node])[0] for each in (rows, corner)]
            assert losses[0] == pytest.approx(losses[1], abs=1e-12)
        yield Fit(corner).model


def assert_attained(expected, found, tolerance):
    for name, value in expected.items():
        values = [each[name] for each in found]
        assert min(values) - tolerance(name) <= value <= max(values) + tolerance(name), name


@reference("dynamics", "neural")
@pytest.mark.filterwarnings("ignore:every sample is a flip")
def test_retina(entry):
    pairs, expected, reading = read_pairs(outside_data(RETINA)), entry["value"], entry["inputs"]["pairs"]
    if reading == "aligned":
        pairs = Transitions(pairs.nodes, pairs.before * (1 - 2 * np.eye(42, dtype=np.int8)[pairs.nodes]), pairs.before)
    measured = (pairs.single_site() if reading == "single_site" else pairs).correlations()
    off, upper = ~np.eye(42, dtype=bool), np.triu_indices(42, 1)

    def describe(model):
        predicted, couplings = pairs.correlations(model), model.couplings[upper]
        return {f"{i},{j}": value for (i, j), value in np.ndenumerate(model.couplings + np.diag(model.fields))} | {
            "J_min": couplings.min(),
            "J_max": couplings.max(),
            "count_above_0_0125": (np.abs(couplings) > 0.0125).sum(),
            "sum_abs_J": np.abs(couplings).sum(),
            "sum_H": model.fields.sum(),
            "frobenius_error": relative_error(predicted, measured),
            "all": relative_error(predicted, measured),
            "off_diagonal": relative_error(predicted[off], measured[off]),
            "empirical_corr_00": measured[0, 0],
        }

    def fits(estimator):
        source = {"RISE": "states", "fields_only": "means"}.get(estimator)
        return list(map(describe, [neuron_fit.estimate(pairs, source, 0.4)] if source else optima(pairs)))

    if reading == "single_site":
        assert measured[0, 0] == pytest.approx(expected["empirical_corr_00"], abs=entry["tolerance"])
        for estimator, errors in expected["frobenius_error"].items():
            assert_attained(errors, fits(estimator), lambda _: entry["tolerance"])
    else:
        found = fits(entry["inputs"]["estimator"])
        assert_attained(expected, found, lambda name: entry["tolerance"]["sums" if "sum" in name else "entries"])


@reference("dynamics", "success_rate")
def test_success_rate(entry):
    given, trials, rng = entry["inputs"], entry["value"]["trials"], np.random.default_rng(0)
    model = published_model(given["graph"], given["alpha"], given["beta"])
    for sampler, successes in entry["value"]["successes"].items():
        ours = 0
        for _ in range(trials):
            counts = open_source(model, given["regime"], sampler, rng).advance(given["m"]).counts()
            estimate = nodewise.estimate(counts, loss_of(given["estimator"]), given["c_lambda"])
            ours += signs_agree(estimate, model, given["alpha"], given["criterion"])
        pooled = (ours + successes) / (2 * trials)
        assert abs(ours - successes) / trials <= max(0.04, 4 * np.sqrt(2 * pooled * (1 - pooled) / trials))


@pytest.mark.parametrize("topology", ["lattice", "regular3"])
@pytest.mark.parametrize("kind", ["ferro", "spin_glass", "impurity"])
def test_models_are_the_published_ones(topology, kind):
    expected = np.zeros((16, 16))
    for edge in pd.read_csv(outside_data(f"dynamics/graphs/{topology}_{kind}.csv")).itertuples():
        expected[edge.i, edge.j] = edge.sign * {"alpha": 0.4, "beta": 1.5}[edge.role]
    assert (published_model(f"{topology}_{kind}", 0.4, 1.5).couplings == expected + expected.T).all()
