"""Approximate draws from a model too wide for elimination: Glauber chains, thinned until no problem shows."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from nstar.errors import InputError
from nstar.ising.model import Model
from nstar.ising.recording import thinned_states
from nstar.parallel import spread

CHAINS, TRIAL_DRAWS = 8, 500
_MAX_CORRELATION = 0.1
# By default the gap stops doubling at this many sweeps, or when a trial would take about this many operations.
_MAX_GAP, _MAX_OPERATIONS = 1024, 2.5e10


@dataclass(frozen=True)
class Chains:
    """Chains that have passed their diagnostics. Draws are `gap` sweeps apart: twice the gap that passed."""

    model: Model
    states: np.ndarray
    gap: int
    diagnostics: dict[str, float]
    cores: int | None

    def draw(self, n: int, rng: np.random.Generator) -> np.ndarray:
        draws = _run(self.model, self.states, -(-n // CHAINS), self.gap, rng, self.cores)
        return draws.transpose(1, 0, 2).reshape(-1, self.model.size)[:n]


def tune_chains(model: Model, rng: np.random.Generator, max_gap: int | None, cores: int | None) -> Chains:
    """Double the gap between draws until the chains agree and the draws look independent, or refuse."""
    sweep = 20 * model.size + np.count_nonzero(model.couplings)
    max_gap = max_gap or int(np.clip(_MAX_OPERATIONS / (CHAINS * TRIAL_DRAWS * sweep), 4, _MAX_GAP))
    # A cold model's modes lie along the leading eigenvectors of its couplings, whatever their signs.
    directions = np.vstack([np.ones(model.size), np.linalg.eigh(model.couplings)[1].T[:-3:-1]])
    leaning = np.where(directions >= 0, 1, -1)
    states = np.vstack([leaning, -leaning, rng.choice([-1, 1], (CHAINS - 2 * len(leaning), model.size))])
    gap = 1
    while True:
        draws = _run(model, states, TRIAL_DRAWS + TRIAL_DRAWS // 5, gap, rng, cores)[:, -TRIAL_DRAWS:]
        states = draws[:, -1]
        problem, diagnostics = _judge(model, draws, directions)
        if not problem:
            return Chains(model, states, 2 * gap, diagnostics, cores)
        if 2 * gap > max_gap:
            raise InputError(
                f"this model is too wide for exact sampling, and its chains still fail with {gap} sweeps between "
                f"draws ({problem}); weaken the couplings, or allow longer with --max-gap"
            )
        gap *= 2


def _run(
    model: Model, states: np.ndarray, count: int, gap: int, rng: np.random.Generator, cores: int | None
) -> np.ndarray:
    """[chain, draw, spin]."""
    starts = list(zip(states, rng.integers(2**63, size=CHAINS), strict=True))

    def run(start: tuple[np.ndarray, int]) -> np.ndarray:
        return thinned_states(model, start[0], count, gap, np.random.default_rng(start[1]))

    return np.array(spread(run, starts, f"chains, {gap} sweeps a draw", cores))


def _judge(model: Model, draws: np.ndarray, directions: np.ndarray) -> tuple[str, dict[str, float]]:
    """The first problem found, if any, and the worst value of each diagnostic."""
    # Imported here because it takes longer than most exact sampling.
    from nstar.mcmc.diagnostics import diagnose

    spins = draws.reshape(-1, model.size).astype(float)
    energy = ((spins @ csr_array(model.couplings)) / 2 + model.fields)[:, None, :] @ spins[:, :, None]
    names = "energy", "magnetisation", "first mode", "second mode"
    rhats, sizes, series = [1.0], [float(len(spins))], [energy.ravel(), *(directions @ spins.T)]
    for name, values in zip(names, series, strict=True):
        # Ranks say nothing of a quantity that hardly ever moves; the test of each spin below still covers it.
        if np.isclose(values, np.median(values)).mean() > 0.95:
            continue
        diagnosis = diagnose(values.reshape(CHAINS, -1))
        for check in (diagnosis.checks["rank R-hat"], diagnosis.checks["ESS"]):
            if check.passed is False or np.isnan(diagnosis.rhat):
                return f"{name}: {check.reason}", {}
        rhats.append(diagnosis.rhat)
        sizes.append(diagnosis.ess_bulk)
    # About the mean of all chains, so that a spin which is stuck in one chain shows too.
    tracks = np.column_stack([spins, *series])
    tracks = (tracks - tracks.mean(axis=0)).reshape(CHAINS, TRIAL_DRAWS, -1)
    correlation = ((tracks[:, 1:] * tracks[:, :-1]).mean(axis=(0, 1)) / (tracks.var(axis=(0, 1)) + 1e-9)).max()
    if correlation > _MAX_CORRELATION:
        return f"successive draws have correlation {correlation:.2f}", {}
    return "", {"rhat": max(rhats), "ess_bulk": min(sizes), "correlation": float(correlation)}
