"""Slow, obvious versions of the Ising kernels."""

import numpy as np

from nstar.ising import Model


def all_states(size):
    return 2 * (np.arange(1 << size)[:, None] >> np.arange(size) & 1) - 1


def numbers(spins):
    return (spins > 0) @ (1 << np.arange(spins.shape[-1]))


def random_model(size, strength, seed):
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.normal(0, strength, (size, size)), 1)
    return Model(upper + upper.T, rng.normal(0, 0.3, size))


def gibbs_law(model):
    states = all_states(model.size)
    weights = np.exp(((states @ model.couplings) * states).sum(axis=1) / 2 + states @ model.fields)
    return weights / weights.sum()


def update_matrices(model, rule):
    """[node, state before, state after]."""
    states = all_states(model.size)
    matrices = np.zeros((model.size, len(states), len(states)))
    for before, spins in enumerate(states):
        for node in range(model.size):
            aligned = spins[node] * (model.fields[node] + model.couplings[node] @ spins)
            flip = (1 - np.tanh(aligned)) / 2 if rule == "glauber" else min(1, np.exp(-2 * aligned))
            matrices[node, before, before ^ 1 << node], matrices[node, before, before] = flip, 1 - flip
    return matrices


def node_chances(size, rule, time):
    return np.eye(size)[time % size] if rule == "metropolis_sweep" else np.full(size, 1 / size)


def as_table(counts):
    """[node, state after]."""
    table = np.zeros((counts.size, 1 << counts.size), np.int64)
    np.add.at(table, (counts.nodes, numbers(counts.spins)), counts.counts)
    return table


def objective(counts, method, penalty, node, theta):
    """The penalised loss of one node, and the gradient of its smooth part."""
    mine = slice(None) if counts.nodes is None else counts.nodes == node
    spins, weights = counts.spins[mine].astype(float), counts.counts[mine] / counts.counts[mine].sum()
    rows = spins * spins[:, [node]]
    rows[:, node] = spins[:, node]
    margins = rows @ theta
    if method == "rple":
        value, slopes = weights @ np.logaddexp(0, -2 * margins), 1 - np.tanh(margins)
    else:
        value, slopes = weights @ np.exp(-margins), np.exp(-margins)
    if method == "logrise":
        value, slopes = np.log(value), slopes / value
    return value + penalty * np.abs(np.delete(theta, node)).sum(), -(weights * slopes) @ rows
