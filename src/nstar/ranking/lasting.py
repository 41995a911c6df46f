"""Sorting when each pair has one lasting answer, wrong with probability p. The likeliest order is the Kemeny order."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nstar.bits import Seed
from nstar.errors import InputError
from nstar.ranking.orders import as_orders, check_size, places_of
from nstar.ranking.window import polished

# Given two arrays of items, whether each of the first is before its partner in the second.
Ask = Callable[[np.ndarray, np.ndarray], ArrayLike]


class Sorted(NamedTuple):
    order: np.ndarray
    queries: int


def noisy_tournament(truth: ArrayLike, p: float, rng: Seed = None) -> np.ndarray:
    """wins[a, b] is true if the pair's answer puts a before b."""
    _check(p)
    places = places_of(as_orders(truth))
    check_size(len(places))
    wrong = np.triu(np.random.default_rng(rng).random((len(places), len(places))) < p, 1)
    return (places[:, None] < places) ^ wrong ^ wrong.T


def few_queries(size: int, ask: Ask, p: float, rng: Seed = None) -> Sorted:
    """Insertion by majorities of neighbours, with about n log^2 n distinct pairs asked, each once. Uncertified.

    It is a practical form of Braverman and Mossel's insertion, not their algorithm of order n log n.
    """
    _check(p)
    check_size(size)
    width = math.ceil(2 * math.log(size) / -math.log(4 * p * (1 - p))) | 1 if p else 1
    # Items are numbered as they arrive, so that those sorted so far fill a corner of the table.
    arrivals, known = np.random.default_rng(rng).permutation(size), np.zeros((size, size), np.int8)

    def learn(first: np.ndarray, second: np.ndarray) -> None:
        new = known[first, second] == 0
        if new.any():
            first, second = first[new], second[new]
            answers = np.where(ask(arrivals[first], arrivals[second]), 1, -1)
            known[first, second], known[second, first] = answers, -answers

    def leads(item: int, others: np.ndarray) -> np.ndarray:
        learn(np.full(len(others), item), others)
        return known[item, others]

    order = np.zeros(1, np.int64)
    for item in range(1, size):
        low, high = 0, item
        while high - low > 2 * width:
            middle = (low + high) // 2
            ahead = leads(item, order[middle - width // 2 : middle + width // 2 + 1]).sum() > 0
            low, high = (low, middle) if ahead else (middle, high)
        low = max(low - width, 0)
        costs = np.append(0, leads(item, order[low : high + width]).cumsum())
        best = np.flatnonzero(costs == costs.min())
        gap = low + best[len(best) // 2]
        order = np.concatenate([order[:gap], [item], order[gap:]])
        if len(order) == size or len(order).bit_count() == 1:
            for apart in range(1, min(width, item) + 1):
                learn(order[:-apart], order[apart:])
            order = polished(known[: item + 1, : item + 1].astype(np.int64), order)
    return Sorted(arrivals[order], int(np.count_nonzero(known)) // 2)


def _check(p: float) -> None:
    if not 0 <= p < 0.5:
        raise InputError(f"the chance p of a wrong answer must be at least 0 and below 0.5, not {p}")
