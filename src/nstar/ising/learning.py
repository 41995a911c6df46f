"""Node-wise estimators: RISE, logRISE and RPLE, and on updates D-RISE and D-RPLE.

References: Lokhov, Vuffray, Misra and Chertkov (2018); Dutt, Lokhov, Vuffray and Misra (2021).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nstar.errors import InputError
from nstar.ising.counts import Counts
from nstar.ising.losses import LOG_SCREENING, LOGISTIC, SCREENING
from nstar.ising.model import Model
from nstar.ising.solver import fit_nodes, samples_per_node

LOSSES = {"rise": SCREENING, "logrise": LOG_SCREENING, "rple": LOGISTIC}
# The constants of Lokhov et al. for independent samples.
DEFAULT_CONSTANTS = {"rise": 0.4, "logrise": 0.8, "rple": 0.2}


@dataclass(frozen=True)
class Fit:
    """Row u of `rows` is node u's own estimate, with its field on the diagonal."""

    rows: np.ndarray

    @property
    def symmetric(self) -> np.ndarray:
        """The mean of each edge's two estimates, with the fields on the diagonal."""
        return (self.rows + self.rows.T) / 2

    @property
    def couplings(self) -> np.ndarray:
        return self.symmetric - np.diag(self.fields)

    @property
    def fields(self) -> np.ndarray:
        return self.rows.diagonal().copy()

    @property
    def model(self) -> Model:
        return Model(self.couplings, self.fields)


def scaled_penalty(constant: float, size: int, samples: ArrayLike) -> np.ndarray:
    """lambda = c * sqrt(ln(p^2 / 0.05) / m)."""
    return constant * np.sqrt(np.log(size**2 / 0.05) / np.maximum(samples, 1))


def learn(spins: ArrayLike | Counts, method: str = "rple", penalty: ArrayLike | None = None) -> Fit:
    """Fit an Ising model to an n x p array of -1/+1, or to Counts of draws or of updates.

    `penalty` is the l1 weight lambda, for all nodes or for each. By default it is `scaled_penalty`
    of the node's own number of samples, with the method's published constant.
    """
    if method not in LOSSES:
        raise InputError(f"unknown method {method!r}: choose from {', '.join(LOSSES)}")
    data = spins if isinstance(spins, Counts) else Counts.from_spins(spins)
    if penalty is None:
        penalty = scaled_penalty(DEFAULT_CONSTANTS[method], data.size, samples_per_node(data))
    l1 = np.asarray(penalty, dtype=float)
    if l1.shape not in ((), (data.size,)) or not (np.isfinite(l1) & (l1 >= 0)).all():
        raise InputError("the penalty must be a number of at least 0, or one such number for each node")
    return Fit(fit_nodes(data, LOSSES[method], np.full(data.size, l1)))
