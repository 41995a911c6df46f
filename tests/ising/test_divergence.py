import itertools

import numpy as np
import pytest
from scipy.special import rel_entr
from slow_ising import gibbs_law, node_chances, random_model, update_matrices

from nstar.ising import Model, divergence
from nstar.ising.model import RULES


def weakened(model):
    couplings = model.couplings.copy()
    couplings[0, 1] = couplings[1, 0] = 0.9 * couplings[0, 1]
    return Model(couplings, model.fields)


@pytest.mark.parametrize("rule", RULES)
def test_trajectory_divergence_matches_summing_step_by_step(rule):
    """A cold ring, whose slow modes need many thousands of steps."""
    ring = 1.3 * (np.roll(np.eye(7), 1, axis=0) + np.roll(np.eye(7), -1, axis=0))
    first = Model(ring, np.linspace(0.3, 0.5, 7))
    ours, theirs = update_matrices(first, rule), update_matrices(weakened(first), rule)
    costs, law, total = rel_entr(ours, theirs).sum(axis=2), np.full(128, 1 / 128), 0.0
    for time in itertools.count():
        chances = node_chances(7, rule, time)
        total, law = total + chances @ costs @ law, chances @ (law @ ours)
        if total >= 0.25:
            break
    found = divergence.trajectory_samples(first, weakened(first), RULES[rule], 0.25)
    assert time > 1000
    assert found == pytest.approx(time + 1, rel=2e-4, abs=7 if rule == "metropolis_sweep" else 1)


def test_the_chain_rule_gives_the_divergence_of_whole_trajectories():
    first, second = random_model(2, 1.0, seed=0), Model(np.zeros((2, 2)))
    laws = []
    for model in (first, second):
        step = update_matrices(model, "glauber") / 2
        laws.append(np.einsum("uab,vbc,wcd->auvwbcd", step, step, step) / 4)
    whole = rel_entr(*laws).sum()
    assert divergence.trajectory_samples(first, second, RULES["glauber"], whole * (1 - 1e-6)) == 3
    assert divergence.trajectory_samples(first, second, RULES["glauber"], whole * (1 + 1e-6)) == 4


def test_divergences_of_independent_schemes():
    first = random_model(4, 0.7, seed=5)
    second, glauber = weakened(first), RULES["glauber"]
    per_state = rel_entr(update_matrices(first, "glauber"), update_matrices(second, "glauber")).sum(axis=2).mean(axis=0)
    assert divergence.restart_samples(first, second, glauber, 3) == np.ceil(3 / per_state.mean())
    assert divergence.query_samples(first, second, glauber, 3) == np.ceil(3 / per_state.max())
    assert divergence.independent_samples(first, second, 3) == np.ceil(
        3 / rel_entr(gibbs_law(first), gibbs_law(second)).sum()
    )
