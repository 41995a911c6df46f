"""Rankings from a PrefLib file or a table.

A table holds `orders` (each row lists items, best first) or `ranks` (each column is an item, and each cell its rank).
The two are inverses of each other, so a table that could be either is refused.
"""

import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable
from itertools import compress, groupby, zip_longest

from nstar.errors import InputError
from nstar.ranking.profile import Profile
from nstar.readers.preflib import is_preflib, read_preflib
from nstar.readers.rows import File, read_rows
from nstar.readers.table import MISSING, is_number
from nstar.wording import listed

LAYOUTS = ("orders", "ranks")

_COUNT = re.compile(r"counts?|votes|voters|weight|freq(uency)?|multiplicity")
_VOTER = re.compile(r"(voter|judge|ballot|respondent|participant|rater|user|subject)?[ _.]?(id|name)?|timestamp")
_ITEM = re.compile(r"(item|candidate|alternative|option|team)[ _.]?(s|id|name)?")
_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
_PLACES = {word: place for place, word in enumerate(_ORDINALS, 1)}
_PLACES |= {"best": 1, "top": 1, "middle": 2, "worst": 10**9, "last": 10**9}

# Where a row stands, for messages, and its cells.
Line = tuple[str, list[str]]


def read_ballots(
    path: File,
    layout: str | None = None,
    header: bool | None = None,
    ignore: Iterable[str] = (),
    transpose: bool = False,
    sep: str | None = None,
) -> Profile:
    """`ignore` names columns, or numbers them from 1. With `transpose`, each column of the table is a ballot."""
    if layout not in (None, *LAYOUTS):
        raise InputError(f"the layout must be {' or '.join(LAYOUTS)}, not {layout!r}")
    if is_preflib(path):
        return read_preflib(path)
    rows = _table(path, sep, transpose)
    if {"item", "rank"} <= {cell.casefold() for cell in rows[0][1]}:
        raise InputError(f"{path} has a row for each voter and item: pivot it, so that each item is a column of ranks")
    if header is None:
        header = _has_header(rows, ignore := list(ignore), sure=layout is not None)
    names = rows.pop(0)[1] if header else []
    if not rows:
        raise InputError(f"{path} has a header and no ballots")
    if names and _ITEM.fullmatch(names[0].casefold()) and not layout and not transpose:
        raise InputError(f"{path} seems to hold an item in each row: give --transpose, or --layout if it does not")
    if transpose and names and _ITEM.fullmatch(names[0].casefold()):
        names[0] = ""
    columns, counts = _columns(path, names, rows, ignore)
    rows = [(place, [cells[j] if j < len(cells) else "" for j in columns]) for place, cells in rows]
    names = [names[j] if j < len(names) else "" for j in columns] if header else []
    cast = [bool(_filled(cells)) for _, cells in rows]
    if not any(cast):
        raise InputError(f"{path} holds no ballot that ranks an item")
    if not all(cast):
        warnings.warn(f"{rows[cast.index(False)][0]} ranks nothing; such rows were left out", stacklevel=2)
    rows, counts = list(compress(rows, cast)), list(compress(counts, cast))
    if (layout or _layout(path, names, rows)) == "orders":
        return _from_orders(path, _in_place_order(path, names, rows), counts, sure=layout is not None)
    return _from_ranks(path, names, rows, counts, sure=layout is not None)


def _table(path: File, sep: str | None, transpose: bool) -> list[Line]:
    rows = [(line, [_tidy(cell) for cell in cells]) for line, cells in read_rows(path, sep) if cells[0][:3] != "```"]
    seen = Counter(cell.casefold() for _, cells in rows for cell in cells)
    width = max((len(cells) for _, cells in rows), default=0)
    while len(rows) > 1 and width > 1 and len(filled := [cell for cell in rows[0][1] if cell]) == 1:
        if seen[filled[0].casefold()] > 1 or is_number(filled[0]):
            break
        warnings.warn(f"{path}: line {rows.pop(0)[0]} was taken for a title, and skipped", stacklevel=3)
    if not rows:
        raise InputError(f"{path} holds no ballots")
    if transpose:
        columns = enumerate(zip_longest(*(cells for _, cells in rows), fillvalue=""), 1)
        return [(f"{path}, column {number}", list(cells)) for number, cells in columns if any(cells)]
    margin = min(next(j for j, cell in enumerate(cells) if cell) for _, cells in rows)
    return [(f"{path}, line {line}", cells[margin:]) for line, cells in rows]


def _tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", " ".join(cell.split()))


def _filled(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if cell.casefold() not in MISSING and cell != "-"]


def _has_header(rows: list[Line], ignore: list[str], sure: bool) -> bool:
    """A ballot shares items with the other ballots; a header names places, or stands above numbers."""
    (place, first), below = rows[0], Counter(cell.casefold() for _, cells in rows[1:] for cell in _filled(cells))
    labels = [cell for cell in map(str.casefold, first) if _COUNT.fullmatch(cell) or _VOTER.fullmatch(cell)]
    rest = [cell for cell in map(str.casefold, first) if cell not in labels]
    numeric = 2 * sum(times for cell, times in below.items() if is_number(cell)) > below.total()
    if numeric and not all(map(is_number, _filled(rest))):
        return True
    if sure and below and any(rest == [str(start + k) for k in range(len(rest))] for start in (0, 1)):
        raise InputError(f"{place} could number the columns or be a ballot: give --header or --no-header")
    if not below and _ORDINALS[:2] == rest[:2]:
        return True
    if not below or any(cell in below for cell in rest):
        return any(label and label not in below for label in labels)
    if _names_places(rest) or any(name in first for name in ignore):
        return True
    raise InputError(f"{place} shares no item with the other lines: give --header, or --no-header if it is a ballot")


def _place(name: str) -> int | None:
    """The place that a heading such as `2nd`, `choice_2` or `second` stands for."""
    words = re.findall(r"[0-9]{1,9}|[a-z]+", name.casefold())
    places = [int(word) if word.isdecimal() else _PLACES[word] for word in words if word.isdecimal() or word in _PLACES]
    return places[-1] if places else None


def _names_places(names: list[str]) -> bool:
    places = [place for place in map(_place, names) if place is not None]
    return len(set(places)) == len(places) > max(1, len(names) // 2) and min(places) <= 2


def _in_place_order(path: File, names: list[str], rows: list[Line]) -> list[Line]:
    if not _names_places(names):
        return rows
    if others := [name for name in names if name and _place(name) is None]:
        raise InputError(f"{path}: column {others[0]!r} names no place; leave it out with --ignore, or rename it")
    columns = sorted(range(len(names)), key=lambda j: (not names[j], _place(names[j]) or 0))
    return [(place, [cells[j] for j in columns]) for place, cells in rows]


def _columns(path: File, names: list[str], rows: list[Line], ignore: Iterable[str]) -> tuple[list[int], list[int]]:
    """The columns that hold the ranking, and how often each row was cast."""
    width, plain = max(len(names), *(len(cells) for _, cells in rows)), [name.casefold() for name in names]
    dropped, counts = set(), [1] * len(rows)
    for name in ignore:
        if name.casefold() not in plain and not (name.isdecimal() and 1 <= int(name) <= width):
            raise InputError(f"{path} has no column {name!r}: its columns are {listed(names or range(1, width + 1))}")
        dropped.add(plain.index(name.casefold()) if name.casefold() in plain else int(name) - 1)
    for j, name in enumerate(plain):
        if j not in dropped and _COUNT.fullmatch(name):
            counts = [_count(place, cells[j] if j < len(cells) else "") for place, cells in rows]
            warnings.warn(f"{path}: column {names[j]!r} was taken for the number of voters", stacklevel=3)
        elif j not in dropped and _VOTER.fullmatch(name) and (name or not j):
            warnings.warn(f"{path}: column {names[j] or 1!r} was taken for voters' labels", stacklevel=3)
        elif name or any(j < len(cells) and cells[j] for _, cells in rows):
            continue
        dropped.add(j)
    return [j for j in range(width) if j not in dropped], counts


def _count(place: str, cell: str) -> int:
    if not (match := re.fullmatch(r"0*([1-9][0-9]{0,17})([.,]0{1,2})?", cell)):
        raise InputError(f"{place}: the count {cell!r} is not a whole number of at least 1")
    return int(match[1])


def _layout(path: File, names: list[str], rows: list[Line]) -> str:
    cells = _filled(cell for _, row in rows for cell in row)
    if 2 * sum(map(is_number, cells)) <= len(cells):
        return "orders"
    if names and not _names_places(names):
        return "ranks"
    if names and re.search("choice|pref|place|pos|first|1st", names[0], re.IGNORECASE):
        return "orders"
    raise InputError(
        f"{path} holds numbers that could be items or ranks: give --layout orders if each row lists items, best first, "
        "or --layout ranks if each column is an item and each cell its rank; add --transpose if ballots are columns"
    )


def _from_orders(path: File, rows: list[Line], counts: list[int], sure: bool) -> Profile:
    """Items that differ only in letter case are one item. A cell `a = b` is a tie."""
    times = Counter(cell for _, cells in rows for cell in _filled(cells))
    whole, spelling = {cell.casefold() for cell in times}, dict[str, str]()
    entries = {}
    for cell, _ in times.most_common():
        parts = [part.strip() for part in cell.split("=")]
        tied = all(parts) and (" = " in cell or any(part.casefold() in whole for part in parts))
        entries[cell] = [spelling.setdefault(name.casefold(), name) for name in (parts if tied else [cell])]
    for place, cells in rows:
        if not sure and any(">" in cell.split() or cell.count(">") > 1 for cell in cells):
            raise InputError(f"{place} joins its items with '>': give --sep '>', or --layout orders if that is a name")
    ballots = [[entries[cell] for cell in _filled(cells)] for _, cells in rows]
    names = sorted(spelling.values(), key=str.casefold)
    profile = Profile.from_ballots(ballots, counts, names, lambda index: rows[index][0])
    _check_strays(path, ballots, [place for place, _ in rows], sure)
    return profile


def _check_strays(path: File, ballots: list[list[list[str]]], places: list[str], sure: bool) -> None:
    """Voters' names and typing errors would otherwise pass for items."""
    flat = [[name for entry in ballot for name in entry] for ballot in ballots]
    times, leaders = Counter(name for names in flat for name in names), Counter(names[0] for names in flat if names)
    lead_only = all(times[name] == count for name, count in leaders.items()) and len(leaders) > 1
    labels = len(leaders) == len(flat) or (all(map(is_number, leaders)) and not all(map(is_number, times)))
    if not sure and lead_only and labels and max(times.values()) > 1:
        raise InputError(
            f"{path}: the first column ({listed(leaders, 3)}) seems to hold labels or counts, not items: give "
            "--ignore 1, or a header that calls it count, or --layout orders if they are items"
        )
    common = sum(2 * count > len(flat) for count in times.values())
    for place, names in zip(places, flat, strict=True):
        if len(names) >= common == max(map(len, flat[:100])) and (strays := [n for n in names if times[n] == 1]):
            warnings.warn(f"{place}: no other ballot has {listed(map(repr, strays))}; check the spelling", stacklevel=4)
            return


def _from_ranks(path: File, names: list[str], rows: list[Line], counts: list[int], sure: bool) -> Profile:
    """Rank 1 is best, equal ranks are ties, and an empty cell is unranked."""
    names = names or [str(number) for number in range(1, len(rows[0][1]) + 1)]
    if "" in names:
        place = next((place for place, cells in rows if cells[names.index("")]), path)
        raise InputError(f"{place} has a cell in a column that the header does not name")
    if twice := [name for name, times in Counter(names).items() if times > 1]:
        raise InputError(f"{path}: item {twice[0]!r} is repeated in the header; give each item one column")
    values = {cell: _rank(cell) for cell in set(_filled(cell for _, cells in rows for cell in cells))}
    ballots = []
    for place, cells in rows:
        ranks = sorted((values[cell], j) for j, cell in enumerate(cells) if cell in values)
        for value, j in ranks:
            if value < 0 or not (sure or 1 <= value <= len(names)):
                raise InputError(
                    f"{place}, column {names[j]!r}: {cells[j][:40]!r} is no rank from 1 to {len(names)}; leave "
                    "unranked cells empty, --ignore a column that is no item, --transpose if each row is an item, "
                    "or give --layout ranks to allow any number from 0 up"
                )
        ballots.append([[names[j] for _, j in tie] for _, tie in groupby(ranks, key=lambda pair: pair[0])])
    strict = [str(number) for number in range(1, len(rows) + 1)]
    by_column = all(set(column) == set(strict) for column in zip(*(cells for _, cells in rows), strict=True))
    if not sure and by_column and len(rows) > 1 and any(len(ballot) < len(names) for ballot in ballots):
        raise InputError(f"{path}: each column ranks the rows, so give --transpose; or --layout ranks if it is chance")
    return Profile.from_ballots(ballots, counts, sorted(names, key=str.casefold))


def _rank(cell: str) -> float:
    """Negative if the cell is no rank."""
    return float(cell.replace(",", ".")) if is_number(cell) and cell.isascii() else -1.0
