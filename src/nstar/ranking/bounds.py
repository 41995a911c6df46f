"""How many ballots recover a Mallows centre, and how many noisy queries sort n items."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.special import bdtrc, expit

from nstar.bounds.bound import RISK_AVERAGE, Bound
from nstar.bounds.divergences import discrete
from nstar.bounds.fano import information_needed
from nstar.bounds.reductions import any_wrong, least_samples
from nstar.bounds.two_point import coins, divergence_needed
from nstar.ranking.mallows import inversion_probability


def one_swap(p: float, votes: int) -> Bound:
    """Le Cam: the order of two neighbours is a choice between coins of bias p and 1 - p."""
    return coins(p, 1 - p, votes).as_average().named("Le Cam", "lower")


def disjoint_swaps(items: int, p: float, votes: int) -> Bound:
    """Told the truth up to swaps within places (1, 2), (3, 4), ..., a method faces n // 2 such choices."""
    return any_wrong(one_swap(p, votes), items // 2).named("disjoint swaps")


def wrong_majority(items: int, beta: float, ballots: int) -> Bound:
    """The Kemeny order is the centre if every pair's majority is right: a union bound over the pairs."""
    gaps = np.arange(1, items)
    chance = (items - gaps) @ bdtrc((ballots - 1) // 2, ballots, inversion_probability(beta, gaps))
    return Bound("union over pairs", RISK_AVERAGE, min(float(chance), 1.0), "upper")


def failure_bounds(items: int, beta: float, ballots: int) -> list[Bound]:
    """On the chance of missing a uniform centre: two for any method, and an upper one for the Kemeny order."""
    p = float(expit(-beta))
    return [one_swap(p, ballots), disjoint_swaps(items, p, ballots), wrong_majority(items, beta, ballots)]


def ballot_bounds(items: int, beta: float, delta: float) -> list[Bound]:
    """On the ballots needed for failure delta. Fano's, over the centre and its n - 1 swaps, is real; the rest odd."""
    p = float(expit(-beta))
    needed = information_needed(math.log(items), risk_average=delta, form="weak")
    return [
        Bound("Fano", "n_star", needed / (beta * math.tanh(beta / 2))),
        _least_odd(lambda ballots: one_swap(p, ballots), delta),
        _least_odd(lambda ballots: disjoint_swaps(items, p, ballots), delta),
        _least_odd(lambda ballots: wrong_majority(items, beta, ballots), delta),
    ]


def query_bounds(items: int, eps: float, delta: float) -> list[Bound]:
    """On the mean queries of any method that fails with chance delta, when each is right with chance 1/2 + eps."""
    capacity, divergence = _per_query(eps)
    needed = information_needed(math.lgamma(items + 1), risk_average=delta, form="entropy")
    return [
        Bound("Fano", "queries", needed / capacity),
        Bound("neighbouring pairs", "queries", (items - 1) * divergence_needed(1 - delta) / divergence),
    ]


def asymptotic_queries(items: int, eps: float) -> float:
    """Gu and Xu's optimum as n grows and delta vanishes slowly. At a given n it bounds nothing."""
    return items * math.log(items) * sum(1 / rate for rate in _per_query(eps))


def _per_query(eps: float) -> tuple[float, float]:
    """The most information that an answer holds, and the divergence between its laws under the two orders."""
    answer = [0.5 + eps, 0.5 - eps]
    return discrete([0.5, 0.5], answer).kl, discrete(answer[::-1], answer).kl


def _least_odd(risk_at: Callable[[int], Bound], delta: float) -> Bound:
    half = least_samples(lambda half: risk_at(2 * half - 1), risk_average=delta)
    return replace(half, value=2 * half.value - 1)
