"""How many samples change detection takes, over p nodes, degree d and weights from alpha to beta in size.

The task: tell equal graphs from graphs that differ in `changes` edges or more, with a type I plus
type II error of at most 1/2. Every bound is on the size of the smaller data set.
References: Gangrade, Nazer and Saligrama, "Two-sample testing can be as hard as structure learning
in Ising models"; Santhanam and Wainwright (2012), as quoted there.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.optimize import brentq

from nstar.bounds.bound import Bound
from nstar.errors import InputError
from nstar.ising.change.ensembles import Ensemble, cliques, matching

THEOREM_1, THEOREM_2, LEARNING = "Theorem 1", "Theorem 2", "structure learning"
MIN_DEGREE = 11
MAX_NODES, MAX_DEGREE, MAX_CHANGES = 10**18, 20_000, 10**6
MIN_WEIGHT, MAX_WEIGHT = 1e-6, 1e3


def theorem1(nodes: int, changes: int, alpha: float) -> Bound:
    """log(p / (4 changes^3)) / log(1 + tanh(alpha)^2)."""
    if 8 * changes**3 > nodes:
        return Bound.missing(THEOREM_1, "n_star", f"it needs changes <= p^(1/3) / 2 = {nodes ** (1 / 3) / 2:.4g}")
    return Bound(THEOREM_1, "n_star", theorem1_formula(nodes, changes, alpha))


def theorem1_formula(nodes: int, changes: int, alpha: float) -> float:
    return math.log(nodes / (4 * changes**3)) / math.log1p(math.tanh(alpha) ** 2)


def theorem2(nodes: int, degree: int, changes: int, beta: float) -> Bound:
    """exp(2 beta D) log(1 + floor(p / W)) / (3 W), with D = d - 1 - sqrt(8 d) and W = max(changes, d + 1)."""
    if degree < MIN_DEGREE:
        return Bound.missing(THEOREM_2, "n_star", f"it needs a degree of at least {MIN_DEGREE}")
    if degree >= nodes:
        return Bound.missing(THEOREM_2, "n_star", "it needs more nodes than the degree")
    if beta < least_beta(degree):
        return Bound.missing(THEOREM_2, "n_star", f"at this degree it needs beta >= {least_beta(degree):.4g}")
    if 2 * changes > nodes:
        return Bound.missing(THEOREM_2, "n_star", f"it needs changes <= p / 2 = {nodes / 2:g}")
    return Bound.from_log(THEOREM_2, "n_star", log_theorem2_formula(nodes, degree, changes, beta))


def log_theorem2_formula(nodes: int, degree: int, changes: int, beta: float) -> float:
    width = max(changes, degree + 1)
    return 2 * beta * _effective_degree(degree) + math.log(math.log1p(nodes // width) / (3 * width))


def least_beta(degree: int) -> float:
    """Theorem 2 asks for beta D >= log D. At degree 11, where D < 1, any beta will do."""
    return max(math.log(_effective_degree(degree)) / _effective_degree(degree), 0.0)


def structure_learning(nodes: int, degree: int, alpha: float, beta: float, delta: float = 1 / 8) -> Bound:
    """Samples that suffice to learn one graph with known weights, failing with probability delta at most.

    Two graphs are learnt under each of two hypotheses, so the default gives a risk of at most 1/2.
    """
    log_sinh = alpha / 2 + math.log(-math.expm1(-alpha) / 2)
    log_growth = np.logaddexp(math.log(3) + 2 * beta * degree, 0)
    rest = 3 * degree * (3 * math.log(nodes) + math.log(2 * degree / delta))
    return Bound.from_log(LEARNING, "n_star", float(log_growth - 2 * log_sinh + math.log(rest)), "upper")


def crossover(nodes: int, degree: int, changes: int) -> float:
    """The weight alpha = beta from which Theorem 2 is the larger; NaN unless both apply."""
    if not (theorem1(nodes, changes, 1.0).valid and theorem2(nodes, degree, changes, MAX_WEIGHT).valid):
        return math.nan

    def lead(weight: float) -> float:
        return theorem2(nodes, degree, changes, weight).log_value - theorem1(nodes, changes, weight).log_value

    first = max(least_beta(degree), MIN_WEIGHT)
    return first if lead(first) >= 0 else brentq(lead, first, MAX_WEIGHT, xtol=1e-14)


def change_bounds(nodes: int, degree: int, changes: int, alpha: float, beta: float) -> dict[str, Bound]:
    """The printed bounds, and the sharper ones that the same ensembles give when computed exactly."""
    _check(nodes, degree, changes, alpha, beta)
    pairs = partial(matching, nodes, changes, alpha)
    blocks, scattered = (partial(cliques, nodes, degree, changes, beta, layout) for layout in ("block", "scattered"))
    return {
        "theorem1": theorem1(nodes, changes, alpha),
        "theorem2": theorem2(nodes, degree, changes, beta),
        "matching_closed_form": _exact("matching, closed form", pairs, Ensemble.closed_form_samples),
        "matching_second_moment": _exact("matching, second moment", pairs, Ensemble.second_moment_samples),
        "block_second_moment": _exact("block cliques, second moment", blocks, Ensemble.second_moment_samples),
        "scattered_second_moment": _exact(
            "scattered cliques, second moment", scattered, Ensemble.second_moment_samples
        ),
        "cliques_total_variation": _exact("cliques, total variation", blocks, Ensemble.total_variation_samples),
        "structure_learning": structure_learning(nodes, degree, alpha, beta),
    }


def _exact(name: str, build: Callable[[], Ensemble], bound: Callable[[Ensemble], Bound]) -> Bound:
    try:
        ensemble = build()
    except InputError as error:
        return Bound.missing(name, "n_star", str(error))
    return bound(ensemble).named(name)


def _check(nodes: int, degree: int, changes: int, alpha: float, beta: float) -> None:
    if not 2 <= nodes <= MAX_NODES:
        raise InputError(f"nodes must be from 2 to {MAX_NODES:.0e}, not {nodes}")
    if not 1 <= degree <= min(nodes - 1, MAX_DEGREE):
        raise InputError(f"with {nodes} nodes the degree must be from 1 to {min(nodes - 1, MAX_DEGREE)}, not {degree}")
    most = min(2 * (nodes * degree // 2), math.comb(nodes, 2))
    if changes > most:
        raise InputError(f"two such graphs differ in {most:,} edges at most, so changes cannot be {changes:,}")
    if not 1 <= changes <= MAX_CHANGES:
        raise InputError(f"changes must be from 1 to {MAX_CHANGES:,}, not {changes:,}")
    for name, weight in (("alpha", alpha), ("beta", beta)):
        if not MIN_WEIGHT <= weight <= MAX_WEIGHT:
            raise InputError(f"{name} must be from {MIN_WEIGHT:g} to {MAX_WEIGHT:g}, not {weight:g}")
    if alpha > beta:
        raise InputError(f"alpha, the weakest coupling, is {alpha:g}; it cannot exceed beta, the strongest, {beta:g}")


def _effective_degree(degree: int) -> float:
    return degree - 1 - math.sqrt(8 * degree)
