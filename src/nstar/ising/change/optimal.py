"""The optimal test of an ensemble: report a change if the likelihood ratio L exceeds 1.

Its risk is E_P min(1, L), so draws of L under the null measure it.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import binom

from nstar.bits import Seed
from nstar.errors import InputError
from nstar.ising.change.ensembles import MAX_DRAWS, Ensemble, multinomial
from nstar.ising.change.units import Unit
from nstar.jit import kernel

# A count vector is left out if the chance that any unit shows it is below this.
_NEGLIGIBLE = 1e-8
_MAX_VECTORS = 10**6
# Numbers held at once.
_CHUNK = 10**6


def log_likelihood_ratio(ensemble: Ensemble, counts: np.ndarray) -> float:
    """log L from counts[unit, category]."""
    ratios = counts @ ensemble.unit.log_ratio
    if ensemble.layout == "scattered":
        return float(log_mean_product(ratios, ensemble.changed))
    blocks = ratios[: ensemble.blocks * ensemble.changed].reshape(ensemble.blocks, -1)
    return float(log_mean_product(blocks.sum(axis=1), 1))


def log_mean_product(logs: ArrayLike, chosen: int, repeats: ArrayLike = 1) -> np.ndarray:
    """The log of the mean product of `chosen` of the numbers exp(logs), each present `repeats` times.

    It works along the last axis, and keeps the others.
    """
    values, times = np.broadcast_arrays(np.asarray(logs, float), np.asarray(repeats, float))
    rows = (np.array(each.reshape(-1, values.shape[-1]), order="C") for each in (values, times))
    return _log_mean_products(*rows, chosen).reshape(values.shape[:-1])


def null_log_ratios(ensemble: Ensemble, n: int, trials: int, rng: Seed = None) -> np.ndarray:
    """log L in independent trials of n null samples, at a cost that grows with neither n nor the units.

    L depends only on how many units show each vector of counts, and that tally is one multinomial draw.
    """
    rng, unit = np.random.default_rng(rng), ensemble.unit
    units, changed = ensemble.units, ensemble.changed
    if ensemble.layout == "block":
        units, changed, n = ensemble.blocks, 1, n * changed
    if n > MAX_DRAWS:
        raise InputError(f"exact draws stop at 2**53 samples, not {n:.3g}")
    likely = _likely_vectors(unit, n, units)
    if likely is None and units > _MAX_VECTORS:
        raise InputError(f"{units:,} units of {n:,} samples show too many different counts to simulate")
    found, step = [], max(1, _CHUNK // (units if likely is None else len(likely[0])))
    for batch in np.diff([*range(0, trials, step), trials]).tolist():
        if likely is None:
            ratios = multinomial(n, unit.law(), batch * units, rng) @ unit.log_ratio
            found.append(log_mean_product(ratios.reshape(batch, units), changed))
        else:
            found.append(log_mean_product(likely[0], changed, multinomial(units, likely[1], batch, rng)))
    return np.concatenate(found)


@lru_cache(maxsize=256)
def _likely_vectors(unit: Unit, n: int, units: int) -> tuple[np.ndarray, np.ndarray] | None:
    """The log ratio and null chance of one unit's count vectors; None if drawing each unit is cheaper."""
    law, floor = unit.law(), _NEGLIGIBLE / units
    order = np.argsort(law, kind="stable")
    left, ratios, chances = np.array([n]), np.zeros(1), np.ones(1)
    for place, category in enumerate(order[:-1]):
        share = law[category] / law[order[place:]].sum()
        # Bernstein's inequality: no count farther than this from its mean has a chance above the floor.
        reach = math.sqrt(-2 * left.max() * share * math.log(floor)) - math.log(floor)
        low, high = max(0, math.floor(left.min() * share - reach)), min(n, math.ceil(left.max() * share + reach))
        if len(left) * (high - low) > 10 * _MAX_VECTORS:
            return None
        counts = np.arange(low, high + 1)
        joint = chances[:, None] * binom.pmf(counts, left[:, None], share)
        rows, columns = np.nonzero(joint >= floor)
        if len(rows) > min(len(law) * units, _MAX_VECTORS):
            return None
        left, chances = left[rows] - counts[columns], joint[rows, columns]
        ratios = ratios[rows] + counts[columns] * unit.log_ratio[category]
    return ratios + left * unit.log_ratio[order[-1]], chances / chances.sum()


@kernel
def _log_mean_products(logs: np.ndarray, repeats: np.ndarray, chosen: int) -> np.ndarray:
    """The coefficient of z^chosen in the product of (1 + z exp(log))^repeats, over the number of its terms."""
    out, product, factor = np.empty(len(logs)), np.empty(chosen + 1), np.zeros(chosen + 1)
    for row in range(len(logs)):
        product[0], degree, total = 0.0, 0, 0.0
        for column in range(logs.shape[1]):
            times = repeats[row, column]
            if times == 0:
                continue
            top = int(min(times, chosen))
            for power in range(1, top + 1):
                factor[power] = factor[power - 1] + logs[row, column] + np.log((times - power + 1) / power)
            for power in range(min(degree + top, chosen), 0, -1):
                first, last = max(0, power - degree), min(power, top)
                largest, terms = -np.inf, 0.0
                for own in range(first, last + 1):
                    largest = max(largest, factor[own] + product[power - own])
                for own in range(first, last + 1):
                    gap = factor[own] + product[power - own] - largest
                    if gap > -40.0:
                        terms += np.exp(gap)
                product[power] = largest + np.log(terms)
            degree, total = min(degree + top, chosen), total + times
        out[row] = product[chosen] if degree == chosen else np.nan
        for power in range(chosen):
            out[row] -= np.log((total - power) / (power + 1))
    return out
