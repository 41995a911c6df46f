"""PrefLib's files of orders: soc, soi, toc and toi (strict or tied, complete or incomplete)."""

import re
from collections import Counter
from pathlib import Path

from nstar.errors import InputError
from nstar.ranking.profile import MAX_COMPLETE_ITEMS, Profile
from nstar.readers.rows import File

KINDS = ("soc", "soi", "toc", "toi")

_NUMBER = r"[0-9]{1,18}"
_ENTRY = re.compile(rf"{_NUMBER}|\{{[^}}]*\}}")
_TIE = rf"\{{\s*(?:{_NUMBER}\s*(?:,\s*{_NUMBER}\s*)*+)?\}}"
_BALLOT = re.compile(rf"({_NUMBER})\s*:\s*((?:(?:{_NUMBER}|{_TIE})\s*(?:,\s*|$))*+)")
_NAME = re.compile(rf"ALTERNATIVE NAME ({_NUMBER})")

Header = dict[str, tuple[int, str]]


def is_preflib(path: File) -> bool:
    """By its suffix, or by its header."""
    with Path(path).open("rb") as file:
        return Path(path).suffix[1:].lower() in KINDS or b"# NUMBER ALTERNATIVES" in file.read(1 << 16).upper()


def read_preflib(path: File) -> Profile:
    """Header lines are `# KEY: value`, and a ballot is `count: 3,{1,2},4`: from 1, best first, with ties in braces."""
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8") from None
    header: Header = {}
    lines, counts, ballots = [], [], []
    for line, content in enumerate(map(str.strip, text.split("\n")), 1):
        if content.startswith("#"):
            key, _, value = content[1:].partition(":")
            header[" ".join(key.upper().split())] = line, value.strip()
        elif content:
            if not (match := _BALLOT.fullmatch(content)):
                raise InputError(f"{path}, line {line}: {content[:40]!r} is no ballot; write it as 2: 3,{{1,2}},4")
            if int(match[1]):
                lines.append(line)
                counts.append(int(match[1]))
                ballots.append([_entry(entry) for entry in _ENTRY.findall(match[2])])
    if not any(any(entry != [] for entry in ballot) for ballot in ballots):
        raise InputError(f"{path} holds no ballot that ranks an item")
    names = _names(path, header, ballots)
    numbers = range(1, len(names) + 1)
    profile = Profile.from_ballots(ballots, counts, numbers, lambda index: f"{path}, line {lines[index]}")
    _check_kind(path, header, profile, lines)
    if (voters := _whole(path, header, "NUMBER VOTERS")) not in (None, profile.voters):
        raise InputError(
            f"{path}, line {header['NUMBER VOTERS'][0]}: the header counts {voters} voters and the ballots "
            f"{profile.voters}; if no line was lost, correct the header"
        )
    return profile.renamed(names)


def _entry(text: str) -> int | list[int]:
    return [int(item) for item in re.findall(_NUMBER, text)] if text[0] == "{" else int(text)


def _whole(path: File, header: Header, key: str) -> int | None:
    line, value = header.get(key, (0, ""))
    if value and not re.fullmatch(_NUMBER, value):
        raise InputError(f"{path}, line {line}: {key} must be a whole number, not {value[:40]!r}")
    return int(value) if value else None


def _names(path: File, header: Header, ballots: list[list[int | list[int]]]) -> list[str]:
    """An item without a name goes by its number, which also tells apart items of one name."""
    given = {int(match[1]): entry for key, entry in header.items() if (match := _NAME.fullmatch(key))}
    size = _whole(path, header, "NUMBER ALTERNATIVES") or max(given, default=0)
    if not size:
        size = max(max(each, default=0) if isinstance(each, list) else each for ballot in ballots for each in ballot)
    if size > MAX_COMPLETE_ITEMS:
        raise InputError(f"{path} has {size} items, and the limit is {MAX_COMPLETE_ITEMS}")
    for number, (line, _) in given.items():
        if not 1 <= number <= size:
            raise InputError(f"{path}, line {line}: item {number} is unknown; the items are numbered 1 to {size}")
    names = [given.get(number, (0, ""))[1] or str(number) for number in range(1, size + 1)]
    times = Counter(names)
    return [f"{name} ({number})" if times[name] > 1 else name for number, name in enumerate(names, 1)]


def _check_kind(path: File, header: Header, profile: Profile, lines: list[int]) -> None:
    """A line that lost an item must not pass for a voter's choice."""
    kind = (header.get("DATA TYPE", (0, ""))[1] or Path(path).suffix[1:]).lower()
    if kind not in KINDS:
        return
    for line, start, stop in zip(lines, profile.starts.tolist(), profile.starts[1:].tolist(), strict=False):
        if kind[2] == "c" and stop - start < profile.size:
            raise InputError(
                f"{path}, line {line} ranks {stop - start} of the {profile.size} items, but a {kind} file ranks all: "
                f"complete the ballot, or make the type {kind[:2]}i"
            )
        if kind[0] == "s" and len(set(profile.levels[start:stop].tolist())) < stop - start:
            raise InputError(f"{path}, line {line} has a tie, but a {kind} file has none: make the type t{kind[1:]}")
