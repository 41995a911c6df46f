"""The Bayes likelihood ratio in D dimensions: paths of n nodes from the origin, each step adding 1 to a coordinate."""

import math

import numpy as np
from scipy import sparse

from nstar.errors import InputError

MAX_NODES = 5 * 10**6


class Orthant:
    """Nodes are numbered level by level, and within a level in lexicographic order."""

    def __init__(self, n: int, dimension: int) -> None:
        self.size = math.comb(n - 1 + dimension, dimension)
        if self.size > MAX_NODES:
            raise InputError(f"n = {n} in {dimension} dimensions has {self.size:,} nodes; the limit is {MAX_NODES:,}")
        self._steps, level = [], np.zeros((1, dimension), int)
        for _ in range(n - 1):
            children = (level[:, None] + np.eye(dimension, dtype=int)).reshape(-1, dimension)
            level, child = np.unique(children, axis=0, return_inverse=True)
            parent = np.arange(len(children)) // dimension
            self._steps.append(sparse.csr_array((np.full(len(parent), 1 / dimension), (child.ravel(), parent))))

    def log_ratios(self, fields: np.ndarray, mu: float) -> np.ndarray:
        """log L under the uniform prior, for fields[node, trial]."""
        ratios = np.exp(mu * fields)
        weights, log_scale, done = ratios[:1].astype(float), np.zeros(fields.shape[1]), 1
        for step in self._steps:
            total = weights.sum(axis=0)
            weights = step @ (weights / total) * ratios[done : done + step.shape[0]]
            log_scale, done = log_scale + np.log(total), done + step.shape[0]
        return log_scale + np.log(weights.sum(axis=0)) - (len(self._steps) + 1) * mu * mu / 2
