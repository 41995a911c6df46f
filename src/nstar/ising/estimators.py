"""The estimators of `learn`, each a function from Counts and Settings to a Fit.

RISE, logRISE and RPLE: Lokhov, Vuffray, Misra and Chertkov (2018). On updates they are D-RISE and
D-RPLE: Dutt, Lokhov, Vuffray and Misra (2021).
"""

from dataclasses import dataclass

import numpy as np

from nstar.ising import ebic
from nstar.ising.counts import Counts
from nstar.ising.joint import fit_jointly
from nstar.ising.model import Model
from nstar.ising.regressions import Regressions, solve_each
from nstar.ising.solver import SEPARATED, NoOptimum, samples_per_node, scaled_penalty

# Ridges on the summed loss, too faint to move an optimum that exists. Where none does, they hold the fit finite.
_FAINT_RIDGES = (1e-4, 1e-6)


@dataclass(frozen=True)
class Fit:
    """Row u of `rows` is node u's own estimate, with its field on the diagonal.

    The nodes in `left_out` hardly vary: they have no edges, and a field that only reflects their mean.
    Those in `unconverged` reached no optimum, so their largest values mean only "large".
    """

    rows: np.ndarray
    penalty: np.ndarray | None = None
    left_out: tuple[int, ...] = ()
    unconverged: tuple[int, ...] = ()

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
    def weights01(self) -> np.ndarray:
        """The couplings for variables of 0 and 1."""
        return 4 * self.couplings

    @property
    def thresholds01(self) -> np.ndarray:
        """The fields for variables of 0 and 1."""
        return 2 * self.fields - 2 * self.couplings.sum(axis=1)

    @property
    def model(self) -> Model:
        return Model(self.couplings, self.fields)


@dataclass(frozen=True)
class Settings:
    """The options of `learn`, checked. `penalty` has a value for each node."""

    penalty: np.ndarray | None = None
    gamma: float = 0.25
    rule: str = "and"
    start: np.ndarray | None = None
    cores: int | None = None
    alpha: float = 0.0


def by_joint(data: Counts, settings: Settings) -> Fit:
    return Fit(fit_jointly(data, settings.alpha))


def by_ebic(data: Counts, settings: Settings) -> Fit:
    rows, settled, penalty = solve_each(data, lambda block: ebic.select(block, settings.gamma), settings.cores)
    # As in IsingFit, each node keeps the 0/1 threshold of its own regression.
    half_thresholds = 2 * rows.diagonal() - rows.sum(axis=1)
    np.fill_diagonal(rows, 0.0)
    if settings.rule == "and":
        rows[rows.T == 0] = 0.0
    np.fill_diagonal(rows, half_thresholds + (rows + rows.T).sum(axis=1) / 2)
    return Fit(rows, penalty, unconverged=_failed(settled))


def by_l1(data: Counts, settings: Settings, loss: int, constant: float) -> Fit:
    default = scaled_penalty(constant, data.size, samples_per_node(data))
    penalty = default if settings.penalty is None else settings.penalty

    def solve(block: Regressions) -> tuple[np.ndarray, np.ndarray]:
        thetas = np.zeros((len(block.nodes), data.size))
        settled = block.minimise(thetas, loss, block.distinct(penalty[block.nodes, None]))[0]
        return block.share(thetas), settled

    rows, settled = solve_each(data, solve, settings.cores)
    if not settled.all():
        raise NoOptimum(int(settled.argmin()), SEPARATED)
    return Fit(rows, penalty)


def by_ridge(data: Counts, settings: Settings) -> Fit:
    """Summed logistic loss + penalty * (h^2 + |J|^2) / 2, which is finite even on constant columns."""
    penalty = np.ones(data.size) if settings.penalty is None else settings.penalty

    def solve(block: Regressions) -> tuple[np.ndarray, np.ndarray]:
        thetas = np.zeros((len(block.nodes), data.size)) if settings.start is None else settings.start[block.nodes]
        if not block.rows.samples:
            return np.zeros(thetas.shape), np.ones(len(thetas), bool)
        l2 = penalty[0] / block.rows.samples
        return thetas, block.ridge(thetas, np.zeros(thetas.shape), l2, 1e-5)

    rows, settled = solve_each(data, solve, settings.cores)
    return Fit(rows, penalty, unconverged=_failed(settled))


def unpenalised(data: Counts, settings: Settings, support: np.ndarray | None = None) -> Fit:
    """Logistic regressions on all other spins, or on the neighbours that `support` marks."""

    def solve(block: Regressions) -> tuple[np.ndarray, np.ndarray]:
        shut = 0.0 if support is None else np.where(support[block.nodes], 0.0, np.inf)
        thetas, l1 = np.zeros((len(block.nodes), data.size)), block.distinct(shut)
        for ridge in _FAINT_RIDGES:
            before = thetas.copy()
            settled = block.ridge(thetas, l1, ridge / block.rows.samples, 1e-4)
        settled &= np.abs(thetas - before).max(axis=1) < 0.02
        return block.share(thetas, shut), settled

    rows, settled = solve_each(data, solve, settings.cores)
    return Fit(rows, unconverged=_failed(settled))


def _failed(settled: np.ndarray) -> tuple[int, ...]:
    return tuple(np.flatnonzero(~settled).tolist())
