"""Two groups to compare: two tables, or one with a group column; independent, or paired."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from nstar.errors import InputError
from nstar.readers.binary import Binary, read_matched
from nstar.readers.table import as_name
from nstar.wording import listed


@dataclass(frozen=True)
class Groups:
    """`spins` holds both groups, with the columns `names`. If `paired`, row i of both is one person."""

    names: list[str]
    labels: list[str]
    spins: list[np.ndarray]
    paired: bool
    rows_read: int
    coding_note: str


def read_groups(
    sources: Sequence[Any],
    *,
    group: str | None = None,
    levels: Sequence[str] | None = None,
    paired: bool = False,
    key: str | None = None,
    **options: Any,
) -> Groups:
    """With the options of `read_matched`. `levels` picks two values of the column `group`, and their order.

    Pairs are matched by the column `key`, or else by their place in the two tables.
    """
    if len(sources) != (1 if group else 2):
        raise InputError("give two files, or one file and --group with the column that tells the groups apart")
    if levels and not group:
        raise InputError("--levels picks two values of a column: name that column with --group")
    if paired and group and not key:
        raise InputError("to pair the rows of one file, name the column that identifies a person with --id")
    tables = read_matched(sources, labels=[name for name in (group, key) if name], **options)
    if len(tables[0].names) < 2:
        raise InputError(f"{tables[0].source} has one variable, {tables[0].names[0]!r}: a network needs two; try --sep")
    if group:
        labels, parts = _by_column(tables[0], group, levels)
    else:
        labels, parts = [Path(table.source).stem for table in tables], tables
        labels = labels if labels[0] != labels[1] else [f"{labels[0]} ({place})" for place in (1, 2)]
    paired = paired or bool(key)
    spins = _paired(parts, key, options.get("drop_incomplete", False)) if paired else [part.spins for part in parts]
    read = sum(table.rows_read for table in tables)
    return Groups(tables[0].names, labels, spins, paired, read, tables[0].coding_note)


def _by_column(table: Binary, group: str, levels: Sequence[str] | None) -> tuple[list[str], list[Binary]]:
    """Letter case does not make a new group."""
    texts = [as_name(text) for text in table.labels[group]]
    folded = np.array([text.casefold() for text in texts])
    spelling: dict[str, str] = {}
    for text in texts:
        spelling.setdefault(text.casefold(), text)
    wanted = [as_name(level).casefold() for level in levels] if levels else list(spelling)
    if len(set(wanted)) != 2 or not set(wanted) <= set(spelling):
        remedy = "pick two of them with --levels" if len(spelling) > 1 else "two groups are needed"
        values = listed(f"{text} ({(folded == value).sum()} rows)" for value, text in spelling.items())
        raise InputError(f"{table.source}: the column {group!r} holds {values}; {remedy}")

    def part(value: str) -> Binary:
        rows = np.flatnonzero(folded == value)
        labels = {name: [cells[row] for row in rows] for name, cells in table.labels.items()}
        return replace(table, source=f"{table.source} ({spelling[value]})", spins=table.spins[rows], labels=labels)

    return [spelling[value] for value in wanted], [part(value) for value in wanted]


def _paired(parts: list[Binary], key: str | None, drop: bool) -> list[np.ndarray]:
    if not key and parts[0].rows_read != parts[1].rows_read:
        raise InputError(
            f"{parts[0].source} has {parts[0].rows_read} rows and {parts[1].source} has {parts[1].rows_read}: "
            "to pair them, name the column that identifies a person with --id"
        )
    places = []
    for part in parts:
        people = [as_name(text) for text in part.labels[key]] if key else (part.rows + 1).tolist()
        if twice := [person for person, times in Counter(people).items() if times > 1]:
            raise InputError(f"{part.source}: the column {key!r} repeats {listed(twice)}; keep one row per person")
        places.append({person: row for row, person in enumerate(people)})
    both = [person for person in places[0] if person in places[1]]
    gaps = "; ".join(
        f"{part.source} lacks {key or 'row'} {listed(absent)}"
        for part, own, other in zip(parts, places, places[::-1], strict=True)
        if (absent := [person for person in other if person not in own])
    )
    if gaps and not (drop and both):
        remedy = f"--drop-incomplete uses the {len(both)} complete pairs" if both else "no row has a partner"
        raise InputError(f"{gaps}: {remedy}")
    if gaps:
        warnings.warn(f"{gaps}: these were dropped from both sides, leaving {len(both)} pairs", stacklevel=3)
    return [part.spins[[own[person] for person in both]] for part, own in zip(parts, places, strict=True)]
