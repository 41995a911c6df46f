"""A collection of ballots, which may hold ties and leave items out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nstar.errors import InputError
from nstar.jit import kernel
from nstar.ranking.orders import MAX_TOTAL_WEIGHT, as_orders, check_size

MAX_COMPLETE_ITEMS = 100_000
_TIES = (list, set, frozenset)

UNRANKED = {
    "ignore": "a pair with an unranked item counts for nothing",
    "bottom": "unranked items are tied below the ranked ones",
}


@dataclass(frozen=True)
class Profile:
    """Ballot i, cast counts[i] times, lists items[starts[i]:starts[i + 1]], best first. Equal `levels` are ties."""

    names: list[Any]
    items: np.ndarray
    levels: np.ndarray
    starts: np.ndarray
    counts: np.ndarray

    @classmethod
    def from_orders(cls, orders: ArrayLike, counts: ArrayLike | None = None) -> "Profile":
        """From one complete order of 0..n-1 in each row."""
        rows = np.atleast_2d(as_orders(orders))
        ballots, size = rows.shape
        levels, starts = np.tile(np.arange(size), ballots), size * np.arange(ballots + 1)
        return cls(list(range(size)), rows.ravel(), levels, starts, _checked(counts, starts))

    @classmethod
    def from_ballots(
        cls,
        ballots: Iterable[Iterable[Any]],
        counts: ArrayLike | None = None,
        names: Sequence[Any] | None = None,
        place: Callable[[int], str] = lambda index: f"ballot {index + 1}",
    ) -> "Profile":
        """From lists of names, best first, in which an inner list or set is a tie.

        `names` lists every item, ranked or not; `place` says where a ballot stands, for messages.
        """
        numbers = {name: number for number, name in enumerate(() if names is None else names)}
        if names is not None and len(numbers) < len(names):
            raise InputError("two items have the same name")
        items, levels, starts = [], [], [0]
        for index, ballot in enumerate(ballots):
            seen = set()
            for level, entry in enumerate(ballot):
                for name in sorted(entry, key=str) if isinstance(entry, _TIES) else (entry,):
                    if name in seen:
                        raise InputError(f"{place(index)}: item {name!r} is repeated; rank each item once")
                    if names is not None and name not in numbers:
                        raise InputError(f"{place(index)}: item {name!r} is unknown; {len(names)} items are declared")
                    seen.add(name)
                    items.append(numbers.setdefault(name, len(numbers)))
                    levels.append(level)
            starts.append(len(items))
        if not items:
            raise InputError("no ballot ranks any item")
        ends = np.array(starts)
        return cls(list(numbers), np.array(items), np.array(levels), ends, _checked(counts, ends))

    @property
    def size(self) -> int:
        return len(self.names)

    @property
    def voters(self) -> int:
        return int(self.counts.sum())

    @property
    def appearances(self) -> np.ndarray:
        """How many voters rank each item."""
        return np.bincount(self.items, np.repeat(self.counts, np.diff(self.starts)), self.size).astype(np.int64)

    def places_given(self) -> dict[str, np.ndarray]:
        """For each item, its voters and its mean, best and worst place from 1. Tied items share their mean place."""
        ballots = np.repeat(np.arange(len(self.counts)), np.diff(self.starts))
        keys = ballots * (self.levels.max() + 1) + self.levels
        places = (np.searchsorted(keys, keys) + np.searchsorted(keys, keys, "right") + 1) / 2 - self.starts[ballots]
        voters, best, worst = self.appearances, np.full(self.size, np.nan), np.full(self.size, np.nan)
        np.fmin.at(best, self.items, places)
        np.fmax.at(worst, self.items, places)
        mean = np.bincount(self.items, places * self.counts[ballots], self.size) / np.where(voters, voters, np.nan)
        return {"voters": voters, "mean_place": mean, "best_place": best, "worst_place": worst}

    def renamed(self, names: list[Any]) -> "Profile":
        return replace(self, names=names)

    def orders(self) -> np.ndarray | None:
        """The ballots as rows, if all are complete and none has a tie."""
        if len(self.items) != self.size * len(self.counts):
            return None
        strict = (np.diff(self.levels.reshape(-1, self.size)) > 0).all()
        return self.items.reshape(-1, self.size) if strict else None

    def wins(self, unranked: str = "ignore") -> np.ndarray:
        """wins[a, b]: the voters who put a strictly before b."""
        check_convention(unranked)
        check_size(self.size)
        wins = np.zeros((self.size, self.size), np.int64)
        if unranked == "bottom":
            # A ranked item beats every item but those listed level with it or before it.
            wins += self.appearances[:, None]
        _tally(self.items, self.levels, self.starts, self.counts, unranked == "bottom", wins)
        return wins


def check_convention(unranked: str) -> None:
    if unranked not in UNRANKED:
        raise InputError(f"unranked must be {' or '.join(UNRANKED)}, not {unranked!r}")


def _checked(counts: ArrayLike | None, starts: np.ndarray) -> np.ndarray:
    values = np.ones(len(starts) - 1) if counts is None else np.asarray(counts, dtype=float)
    if values.shape != (len(starts) - 1,) or not ((values >= 1) & (values == np.floor(values))).all():
        raise InputError("counts must give a whole number, at least 1, for each ballot")
    if values @ np.maximum(np.diff(starts), 2) ** 2 / 2 > MAX_TOTAL_WEIGHT:
        raise InputError(f"the ballots hold more than {MAX_TOTAL_WEIGHT:.0e} comparisons: scale the counts down")
    return values.astype(np.int64)


@kernel
def _tally(
    items: np.ndarray, levels: np.ndarray, starts: np.ndarray, counts: np.ndarray, take_away: bool, wins: np.ndarray
) -> None:
    for ballot in range(len(counts)):
        start, stop, count = starts[ballot], starts[ballot + 1], counts[ballot]
        below = start
        for entry in range(start, stop):
            while below < stop and levels[below] <= levels[entry]:
                below += 1
            row, change = wins[items[entry]], -count if take_away else count
            for other in range(start if take_away else below, below if take_away else stop):
                row[items[other]] += change
