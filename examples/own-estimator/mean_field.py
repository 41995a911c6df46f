"""Naive mean-field inversion: the couplings are minus the inverse of the covariance matrix.

nstar calls `estimate`. Run as a script, the same estimator shows the interface for other languages.
"""

import sys

import numpy as np


def estimate(data, shrinkage=0.01):
    return invert(data.spins, data.counts, shrinkage)


def invert(spins, counts, shrinkage):
    covariance = np.cov(spins, rowvar=False, fweights=counts)
    couplings = -np.linalg.inv(covariance + shrinkage * np.eye(len(covariance)))
    np.fill_diagonal(couplings, 0)
    return couplings


if __name__ == "__main__":
    table = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1, dtype=int)
    np.savetxt(sys.argv[2], invert(table[:, 1:], table[:, 0], 0.01), delimiter=",")
