"""Learn a network of cells from a recording: the user's file, or else a simulated one."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.io import loadmat
from scipy.io.matlab import MatReadError

from nstar.errors import InputError
from nstar.ising.chain import count_updates, record_updates, run_chain
from nstar.ising.model import GLAUBER, Model
from nstar.ising.spikes import Transitions
from nstar.studies.trial import Draws, Row, Trial

SIMULATED = "Simulated recording (42 cells under Glauber dynamics): not the retina data of the paper"
_CELLS, _SAMPLES = 42, 30_541


def draw(file: str | None, rng: np.random.Generator) -> Draws:
    pairs = read_pairs(file) if file else _simulate(rng)
    name = f"Recording of {pairs.before.shape[1]} cells, {len(pairs.nodes):,} samples" if file else SIMULATED
    yield Trial(pairs, (pairs, name))


def summarise(answers: Sequence[Model | None], truths: Sequence[tuple[Transitions, str]]) -> Iterator[Row]:
    """Correlations are those of the single-site reading, the only one that a model of updates can predict."""
    model, (pairs, name) = answers[0], truths[0]
    if model is None:
        raise InputError("the recording cannot be fitted: every cell needs updates to both -1 and +1")
    pairs = pairs.single_site()
    measured, predicted = pairs.correlations(), pairs.correlations(model)
    yield {"quantity": "frobenius_error", "value": relative_error(predicted, measured), "recording": name}
    yield from ({"quantity": "field", "i": i, "value": field} for i, field in enumerate(model.fields))
    for (i, j), coupling in np.ndenumerate(model.couplings):
        if i < j:
            yield {"quantity": "coupling", "i": i, "j": j, "value": coupling}
        yield {"quantity": "correlation", "i": i, "j": j, "value": predicted[i, j]}
        yield {"method": "data", "quantity": "correlation", "i": i, "j": j, "value": measured[i, j]}


def relative_error(predicted: np.ndarray, measured: np.ndarray) -> float:
    return float(np.sqrt(np.nansum((predicted - measured) ** 2) / np.nansum(measured**2)))


def read_pairs(path: str) -> Transitions:
    """The authors' MATLAB layout: per row the updated cell (from 1), then the states before and after."""
    try:
        rows = np.asarray(loadmat(path)["samples_pairs_T"], dtype=np.int64)
    except (KeyError, ValueError, OSError, IndexError, MatReadError, NotImplementedError):
        raise InputError(
            f"{path}: expected a MATLAB file (version 7 or older) with the array samples_pairs_T"
        ) from None
    cells = rows.shape[1] // 2
    if rows.shape[1] % 2 == 0 or (np.abs(rows[:, 1:]) != 1).any() or not np.isin(rows[:, 0], range(1, cells + 1)).all():
        raise InputError(f"{path}: each row must hold a cell's number from 1, then two states of -1 and +1")
    return Transitions(rows[:, 0] - 1, rows[:, 1 : cells + 1].astype(np.int8), rows[:, cells + 1 :].astype(np.int8))


def _simulate(rng: np.random.Generator) -> Transitions:
    """Mostly silent cells, sparsely coupled to those near them, with every update observed."""
    distance = np.subtract.outer(np.arange(_CELLS), np.arange(_CELLS))
    edges = (distance > 0) & (rng.random(distance.shape) < np.where(distance <= 3, 0.5, 0.02))
    couplings = edges * rng.normal(0.2, 0.2, distance.shape)
    couplings += couplings.T
    model = Model(couplings, rng.normal(-0.6, 0.2, _CELLS) + 0.5 * couplings.sum(axis=1))
    start = run_chain(model, 100 * _CELLS, rng=rng)
    nodes, values, _ = record_updates(model, start.copy(), GLAUBER, 0, _SAMPLES, rng)
    after = count_updates(start, nodes, values).spins
    return Transitions(nodes, np.vstack([start, after[:-1]]), after)
