"""What `learn` learns from: rows of observations, a trajectory, or spike times."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from nstar.errors import InputError
from nstar.ising.counts import Counts
from nstar.ising.recording import START
from nstar.ising.spikes import bin_spikes, single_flips
from nstar.readers.binary import Binary, read_binary
from nstar.readers.table import Table, as_name, is_number, read_table

# In a trajectory, the column that names each row's updated node, and its mark for the start of a run.
UPDATED, START_MARK = "updated", "(start)"


@dataclass(frozen=True)
class Observations:
    """`kind` is "rows", "updates" or "time bins": what `counts` and `read` count. `note` says what +1 means."""

    names: list[str]
    counts: Counts
    kind: str
    read: int
    coding: dict[str, tuple[str | None, str | None]]
    note: str


def read_observations(
    source: Any, counts: str | None = None, check_width: Callable[[int], None] = lambda _: None, **options: Any
) -> Observations:
    """With the options of `read_binary`. `counts` names a column that says how often each row occurred."""
    table = read_table(source, options.get("sep"), check_width=check_width)
    updated = [name for name in table.names if name.casefold() == UPDATED and _names_nodes(table, name)]
    updated = [name for name in updated if name not in options.get("ignore", ())]
    data = read_binary(table, labels=updated + ([counts] if counts else []), **options)
    if updated and counts:
        raise InputError(f"{table.source} is a trajectory, which takes no --counts")
    if updated:
        found = _updates(table, data, data.labels[updated[0]])
        return Observations(data.names, found, "updates", found.total, data.coding, data.coding_note)
    times, read = np.ones(len(data.spins)), data.rows_read
    if counts:
        every = table.select([table.index(counts)]).numbers(allow_missing=True)[:, 0]
        if (bad := (every < 0) | (every % 1 > 0) | (every > 1e12)).any() or not np.nansum(every[data.rows]):
            raise InputError(f"{table.place(int(bad.argmax()), table.index(counts))}: counts are whole numbers from 0")
        times, read = every[data.rows], int(np.nansum(every))
    found = Counts.from_spins(data.spins if times.all() else data.spins[times > 0], times[times > 0])
    return Observations(data.names, found, "rows", read, data.coding, data.coding_note)


def read_spikes(
    source: Any, width: float, flips: bool = False, sep: str | None = None, ignore: Any = ()
) -> Observations:
    """A row per spike, with its time and its cell, in bins of `width` from that of the first spike.

    Each bin is a sample, or with `flips` each step between bins in which just one cell changes.
    """
    table = read_table(source, sep, lambda rows: not any(map(is_number, rows[0]))).without(ignore)
    if len(table.names) != 2:
        raise InputError(f"{table.source} has {len(table.names)} columns: spikes need time and cell; --ignore others")
    if not 0 < width < np.inf:
        raise InputError(f"the bin width must be positive, not {width}")
    named = [j for j, name in enumerate(table.names) if "time" in name.casefold() or name.casefold() == "t"]
    time = named[0] if len(named) == 1 else max((0, 1), key=lambda j: len(set(table.column(j))))
    times = table.select([time]).numbers()[:, 0]
    labels, cells = np.unique(table.column(1 - time), return_inverse=True)
    if "" in labels:
        raise InputError(f"{table.place(int(cells.argmin()), 1 - time)}: the spike has no cell; fill it in")
    order = np.argsort([float(label) for label in labels]) if all(map(str.isdecimal, labels)) else np.argsort(labels)
    # Whole bins are taken off, and a hair more, so that a spike on a bin's edge stays in that bin.
    origin = np.floor(times.min() / width + 1e-9) * width - 4 * np.spacing(np.abs(times).max())
    raster = bin_spikes(np.maximum(times - origin, 0), np.argsort(order)[cells], width)
    names, note = [as_name(label) for label in labels[order]], f"Read as +1: a spike in a bin of width {width:g}"
    coding: dict[str, tuple[str | None, str | None]] = dict.fromkeys(names, ("no spike", "spike"))
    if not flips:
        warnings.warn("time bins are treated as independent; if they are not, weak edges may be false", stacklevel=2)
        return Observations(names, Counts.from_spins(raster), "time bins", len(raster), coding, note)
    steps = single_flips(raster)
    if not len(steps.nodes):
        raise InputError(f"{table.source}: no two successive bins differ in just one cell; narrow the bins")
    return Observations(names, steps.counts(), "updates", len(raster) - 1, coding, note)


def _names_nodes(table: Table, column: str) -> bool:
    values = {as_name(text) for text in set(table.column(column))}
    return START_MARK in values or values <= set(table.names)


def _updates(table: Table, data: Binary, updated: list[str]) -> Counts:
    # An update of a column that is left out teaches nothing, and changes no column that is kept.
    other = START - 1
    number = dict.fromkeys(table.names, other) | {name: k for k, name in enumerate(data.names)} | {START_MARK: START}
    by_text = {text: number.get(as_name(text)) for text in set(updated)}
    if unknown := [text for text, node in by_text.items() if node is None]:
        place = table.place(data.rows[updated.index(min(unknown))])
        raise InputError(f"{place}: {min(unknown)!r} is no column; name the updated node, or write {START_MARK}")
    nodes = np.array([by_text[text] for text in updated])
    changed, steps = data.spins[1:] != data.spins[:-1], np.flatnonzero(nodes[1:] >= 0)
    changed[steps, nodes[1:][steps]] = False
    if (jumps := changed.any(axis=1) & (nodes[1:] != START) & (np.diff(data.rows) == 1)).any():
        raise InputError(
            f"{table.place(data.rows[jumps.argmax() + 1])}: a node changed that was not updated. Each row is the state "
            f"after its update; mark the first row of a new run {START_MARK}"
        )
    if not (nodes >= 0).any():
        raise InputError(f"{table.source} holds no update")
    return Counts.from_spins(data.spins[nodes >= 0], nodes=nodes[nodes >= 0])
