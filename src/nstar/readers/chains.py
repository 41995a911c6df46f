"""Draws of one scalar from several Markov chains, with one column for each chain."""

import warnings
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from nstar.errors import InputError
from nstar.readers.rows import File
from nstar.readers.table import read_numbers

_CHAIN_LABELS = ("chain", "chains", "chainid")


class Chains(NamedTuple):
    """`draws` is indexed by [chain, draw]."""

    draws: np.ndarray
    names: list[str]


def read_chains(path: File, sep: str | None = None, ignore: Iterable[str] = ()) -> Chains:
    """A column that counts the iterations is left out, with a warning."""
    values, names, place = read_numbers(path, sep, ignore, allow_missing=True)
    missing = np.isnan(values)
    if missing.any():
        row, column = np.argwhere(missing)[0]
        if row and missing[row:, column].all():
            remedy = f"the chain ends after {row} of {len(values)} draws; cut all chains to the same length"
            raise InputError(f"{place(row, column)}: {remedy}")
        raise InputError(f"{place(row, column)}: a draw is missing; fill it in, or leave the column out with --ignore")
    kept = []
    for name, column in zip(names, values.T, strict=True):
        whole = len(names) > 1 and (column == column.round()).all()
        if whole and "".join(filter(str.isalnum, name.casefold())) in _CHAIN_LABELS:
            raise InputError(f"{path}: the column {name!r} numbers the chains; give each chain a column of its own")
        if whole and _counts(column):
            warnings.warn(f"{path}: the column {name!r} counts the iterations, and was left out", stacklevel=2)
        else:
            kept.append((name, column))
    if not kept:
        raise InputError(f"{path}: every column just counts upwards; give one column of draws for each chain")
    if len(kept) > len(values):
        warnings.warn(f"{path} has more columns than rows; each column is read as one chain", stacklevel=2)
    return Chains(np.array([column for _, column in kept]), [name for name, _ in kept])


def _counts(column: np.ndarray) -> bool:
    steps = np.diff(column)
    return len(steps) > 3 and bool(steps[0] > 0 and (steps == steps[0]).all())
