import itertools

import numpy as np
import pytest
from scipy.special import softmax

from nstar.ising import sample
from nstar.ising.change.kliep import direct_change, first_edges
from nstar.ising.change.moments import moment_test
from nstar.ising.change.naive import learn_and_compare
from nstar.ising.change.splits import Pool
from nstar.studies.change.ring import ring


def marked(matrix):
    return np.argwhere(np.triu(matrix)).tolist()


def features(spins):
    return np.column_stack([spins, *(spins[:, u] * spins[:, v] for u, v in itertools.combinations(range(6), 2))])


@pytest.fixture(scope="module")
def groups():
    return sample(ring(), 4000, rng=1), sample(ring(deleted=1), 4000, rng=2)


def test_every_detector_finds_the_deleted_edge(groups):
    found = learn_and_compare(*groups, alpha=0.3)
    assert found.changed and marked(found.edges) == [[0, 1]]
    assert not learn_and_compare(*groups, alpha=0.3, changes=3).changed
    assert marked(first_edges(Pool.of(*groups))) == [[0, 1]]
    assert direct_change(*groups, permutations=99, rng=3).couplings[0, 1] > 0.15
    assert moment_test(*groups, 99, rng=4).p_max_z == 0.01


def test_direct_change_is_optimal_along_a_path_with_fields(groups):
    first, second, found = features(groups[0]), features(groups[1]), None
    for penalty in (0.2, 0.05, 0.01, 0.0):
        found = direct_change(*groups, penalty, fields=True, start=found)
        change = np.concatenate([found.fields, found.couplings[np.triu_indices(6, 1)]])
        slope = softmax(second @ change) @ second - first.mean(axis=0)
        residual = np.where(change != 0, np.abs(slope + penalty * np.sign(change)), np.abs(slope) - penalty)
        assert residual.max() < 1e-7


def test_direct_change_leaves_zero_just_below_the_largest_penalty(groups):
    largest = direct_change(*groups, 1.0).largest_penalty
    assert not direct_change(*groups, largest).couplings.any()
    assert marked(direct_change(*groups, largest - 1e-4).couplings) == [[0, 1]]


def test_an_unbounded_change_stops_at_the_box_and_says_so():
    with pytest.warns(UserWarning, match="limit of 5"):
        found = direct_change([[1, 1], [1, -1]], [[1, 1], [-1, -1]], 0.1)
    assert found.couplings[0, 1] == -5


def test_the_default_penalty_gives_false_alarms_one_time_in_twenty():
    rng, runs = np.random.default_rng(5), 400
    pairs = sample(ring(), runs * 400, rng).reshape(runs, 2, 200, 6)
    alarms = sum(direct_change(*pair, permutations=19, rng=rng).couplings.any() for pair in pairs)
    assert 0 < alarms <= 0.05 * runs + 3 * np.sqrt(0.0475 * runs)
