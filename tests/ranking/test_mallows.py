import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from support import assert_follows

from nstar.errors import InputError
from nstar.ranking import Mallows, Profile, dislocations, distance, fit
from nstar.ranking.mallows import fit_beta, inversion_probability

ORDERS = np.array(list(itertools.permutations(range(4))))


@pytest.mark.parametrize("dispersion", [0, 0.7, [1.5, 0.1, 0.8], [0, math.inf, 2]])
def test_sampler_follows_the_law(dispersion):
    model, digits = Mallows([2, 0, 3, 1], dispersion), 4 ** np.arange(4)
    counts = np.bincount(model.sample(100_000, 0) @ digits, minlength=256)[ORDERS @ digits]
    assert counts.sum() == 100_000
    assert_follows(counts, np.exp(model.log_probability(ORDERS)))


def test_many_items_have_the_exact_mean_and_short_tails():
    model = Mallows(np.random.default_rng(0).permutation(300), 0.3)
    orders = model.sample(2000, 1)
    error = math.sqrt(model.distance_variance / 2000)
    assert distance(orders, model.centre).mean() == approx(model.mean_distance, abs=4 * error)
    apart = dislocations(orders, model.centre)
    assert all((apart >= k).mean() <= 2 * math.exp(-0.3 * k) for k in range(1, 20))


@pytest.mark.parametrize("beta", [0, 1e-9, 1e-4, 0.002, 0.003, 0.006, 0.4, 1.1, 20])
def test_closed_forms_match_enumeration_on_both_sides_of_each_switch(beta):
    places = ORDERS.argsort(axis=1)
    distances = sum(places[:, a] > places[:, b] for a, b in itertools.combinations(range(4), 2))
    weights, model = np.exp(-beta * distances), Mallows(4, beta)
    law = weights / weights.sum()
    assert model.log_partition == approx(math.log1p(weights[1:].sum()), rel=1e-10, abs=0)
    assert model.mean_distance == approx(law @ distances, rel=1e-10, abs=0)
    assert model.distance_variance == approx(law @ (distances - law @ distances) ** 2, rel=1e-9, abs=0)
    assert inversion_probability(beta, [1, 2, 3]) == approx(law @ (places[:, :1] > places[:, 1:]), rel=1e-10, abs=0)
    assert fit_beta(4, model.mean_distance) == approx(beta, rel=1e-6, abs=1e-14)


@given(st.permutations(range(9)), st.permutations(range(9)))
def test_distance_counts_reversed_pairs(order, centre):
    expected = sum(order.index(a) > order.index(b) for a, b in itertools.combinations(centre, 2))
    assert distance(order, centre) == expected
    assert expected <= dislocations(order, centre).sum() <= 2 * expected


@pytest.mark.parametrize(("size", "generalised", "certified"), [(8, False, True), (8, True, True), (25, True, False)])
def test_fit_recovers_the_model(size, generalised, certified):
    truth = Mallows(np.random.default_rng(0).permutation(size), np.linspace(0.4, 1.2, size - 1) if generalised else 0.6)
    orders = truth.sample(5000, 1)
    found = fit(orders, generalised)
    assert (found.model.centre.tolist(), found.certified) == (truth.centre.tolist(), certified)
    assert found.model.theta == approx(truth.theta, abs=0.13)
    assert found.log_likelihood >= truth.log_probability(orders).sum()


@pytest.mark.parametrize("generalised", [False, True])
def test_unanimous_ballots_have_infinite_dispersion(generalised):
    found = fit([[2, 0, 1]] * 3, generalised)
    assert (found.model.centre.tolist(), found.log_likelihood) == ([2, 0, 1], 0)
    assert np.isinf(found.model.theta).all()


def test_what_is_no_mallows_sample_is_refused():
    with pytest.raises(InputError, match="without ties"):
        fit(Profile.from_ballots([["a", ["b", "c"]]]))
    with pytest.raises(InputError, match="once"):
        fit([[1, 2, 3]])
    with pytest.raises(InputError, match="negative"):
        Mallows(3, -1)
