"""The Ising models that several benchmarks draw from."""

import networkx as nx
import numpy as np

from nstar.ising import Model


def lattice(rows, columns, coupling, periodic=False):
    return Model(coupling * nx.to_numpy_array(nx.grid_2d_graph(rows, columns, periodic)))


def torus(rows, columns, coupling):
    return lattice(rows, columns, coupling, periodic=True)


def questionnaire(items, prevalence=0.0, seed=0):
    """About seven weak edges an item, and uneven prevalences, which is harder than a sparse model."""
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.normal(0.1, 0.15, (items, items)) * (rng.random((items, items)) < 7 / items), 1)
    return Model(upper + upper.T, rng.normal(-0.1, 0.2, items) + prevalence)


def band(size, seed=0):
    """Each spin is joined to the next and the third next, with random signs, so that exact draws are cheap."""
    rng = np.random.default_rng(seed)
    upper = sum(np.diag(rng.uniform(0.2, 0.5, size - gap) * rng.choice([-1, 1], size - gap), gap) for gap in (1, 3))
    return Model(upper + upper.T, rng.normal(0, 0.2, size))
