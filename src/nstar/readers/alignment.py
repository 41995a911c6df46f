"""Aligned DNA or RNA in FASTA, PHYLIP or NEXUS. The content tells the format."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import dendropy

from nstar.errors import InputError, about
from nstar.files import atomic
from nstar.phylogeny.alignment import Alignment
from nstar.phylogeny.inference import MAX_SEQUENCES

MAX_BYTES = 250_000_000

_PHYLIP_HEADER = re.compile(r"(\d+)[ \t]+(\d+)[ \tA-Za-z]*(?=\n)")
_NEXUS_MATRIX = re.compile(r"\bntax\s*=\s*(\d+).*?\bmatrix\b([^;]*)(;?)", re.IGNORECASE | re.DOTALL)
_ROW = re.compile(r"^[ \t]*('[^']*'|\S+)[ \t]+(\S.*)$", re.MULTILINE)
_STRAY = re.compile(r"[^ACGTURYMKSWHBVDNXacgturymkswhbvdnx?\s-]")
_SYMBOLS = "sequences may hold A, C, G, T, U, IUPAC ambiguity codes, - and ? (protein is not supported)"

Rows = list[tuple[str, str]]


def read_alignment(path: str | os.PathLike[str]) -> tuple[list[str], Alignment]:
    """The names and their sequences. Gaps and ambiguity codes are missing states."""
    if Path(path).stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB: keep fewer sites")
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: unpack it, or save it as UTF-8") from None
    with about(path):
        rows = _parse(text)
        _check(rows)
    return [name for name, _ in rows], Alignment.from_sequences([sequence for _, sequence in rows])


def write_fasta(path: str | os.PathLike[str], names: Sequence[str], alignment: Alignment) -> None:
    """One line for each sequence, with N for a missing state."""
    with atomic(path) as temporary, temporary.open("w", encoding="utf-8", newline="\n") as file:
        for name, sequence in zip(names, alignment.sequences(), strict=True):
            file.write(f">{name}\n{sequence}\n")


def _parse(text: str) -> Rows:
    content = text.lstrip()
    if content.startswith(">"):
        return _fasta(text)
    if content[:6].upper() == "#NEXUS":
        return _nexus(text)
    if header := _PHYLIP_HEADER.match(content):
        skipped = "\n" * text[: len(text) - len(content)].count("\n")
        return _phylip(int(header[1]), int(header[2]), skipped + content[header.end() :])
    if not content:
        raise InputError("the file is empty")
    raise InputError(
        f"it begins with {content.splitlines()[0][:40]!r}, but FASTA begins with '>', NEXUS with '#NEXUS', "
        "and PHYLIP with the numbers of sequences and sites"
    )


def _fasta(text: str) -> Rows:
    """Split here, since DendroPy takes an object for each letter."""
    lead, *parts = re.split(r"^[ 	]*>(.*)", text, flags=re.MULTILINE)
    names, bodies = [name.strip() for name in parts[::2]], parts[1::2]
    _check_names(names)
    for index, body in enumerate(bodies):
        if stray := _STRAY.search(body):
            line = "".join([lead, *bodies[:index], body[: stray.start()]]).count("\n") + 1
            raise InputError(f"line {line}: {stray[0]!r} is no nucleotide; {_SYMBOLS}")
    return [(name, "".join(body.split())) for name, body in zip(names, bodies, strict=True)]


def _nexus(text: str) -> Rows:
    matrix = _NEXUS_MATRIX.search(re.sub(r"\[[^\]]*\]", "", text))
    if matrix is None:
        raise InputError("there is no DIMENSIONS NTAX followed by a MATRIX: save the sequences in a DATA block")
    if not matrix[3]:
        raise InputError("the NEXUS MATRIX has no closing ';': the file may have been cut short")
    declared = int(matrix[1])
    _check_count(declared)
    try:
        rows = _rows(text, "nexus", preserve_underscores=True, exclude_trees=True)
        _check_declared(rows, declared)
    except InputError:
        _explain(matrix[2], declared)
        raise
    return rows


def _phylip(sequences: int, sites: int, body: str) -> Rows:
    """The header does not say which of the four dialects follows, so the first that fits it is taken."""
    _check_count(sequences)
    faults = []
    for strict in (False, True):
        for interleaved in (True, False):
            try:
                options = {"strict": strict, "interleaved": interleaved, "data_type": "nucleotide"}
                rows = _rows(f"{sequences} {sites}{body}", "phylip", **options)
                _check_declared(rows, sequences)
                _check(rows)
                if len(rows[0][1]) != sites:
                    raise InputError(f"the first line says {sites} sites, but there are {len(rows[0][1])}: correct it")
                return rows
            except InputError as fault:
                faults.append(fault)
    _explain(body, sequences)
    # The dialect that read furthest is the likeliest.
    raise max(faults, key=lambda fault: getattr(fault, "line", len(body)))


class _Unparsed(InputError):
    def __init__(self, schema: str, error: Exception) -> None:
        self.line = getattr(error, "line_num", None) or 0
        cause = " ".join(str(getattr(error, "message", "the sequences do not fit the declared sizes")).split())
        remedy = _SYMBOLS if "symbol" in cause else f"correct the {schema.upper()} file"
        super().__init__(f"{f'line {self.line}: ' if self.line else ''}{cause[:160]}; {remedy}")


def _rows(text: str, schema: str, **options: Any) -> Rows:
    # Only NEXUS holds names that differ in case to be the same.
    taxa = dendropy.TaxonNamespace(is_case_sensitive=schema != "nexus")
    try:
        matrices = dendropy.DataSet.get(data=text, schema=schema, taxon_namespace=taxa, **options).char_matrices
    except MemoryError:
        raise
    except Exception as error:
        # On malformed files DendroPy also raises TypeError, IndexError and others.
        raise _Unparsed(schema, error) from None
    if len(matrices) != 1:
        raise InputError(f"there are {len(matrices)} blocks of characters: keep one")
    if matrices[0].data_type not in ("dna", "rna", "nucleotide"):
        raise InputError(f"the DATATYPE is {matrices[0].data_type}, and only DNA and RNA are supported")
    # A set of states, such as {AG} in NEXUS, may have no symbol.
    return [
        (taxon.label, "".join([state.symbol or "?" for state in row.values()])) for taxon, row in matrices[0].items()
    ]


def _explain(matrix: str, declared: int) -> None:
    """A repeated name or a short sequence derails the parser, whose complaint is then about something else."""
    rows = [(name, re.sub(r"[{(].*?[})]", "?", "".join(rest.split()))) for name, rest in _ROW.findall(matrix)]
    _check_names([name for name, _ in rows[:declared] if not re.fullmatch(r"[-?ACGTUNacgtun]{10}", name)])
    if len(rows) == sum(bool(line.strip()) for line in matrix.splitlines()):
        if len(rows) == declared:
            _check(rows)
        elif len(dict(rows)) == len(rows) and len({len(sequence) for _, sequence in rows}) == 1:
            _check_declared(rows, declared)


def _check(rows: Rows) -> None:
    usual = Counter(len(sequence) for _, sequence in rows).most_common(1)[0][0]
    model = next(name for name, sequence in rows if len(sequence) == usual)
    for name, sequence in rows:
        if len(sequence) != usual:
            raise InputError(
                f"unequal lengths: {name!r} has {len(sequence)} sites and {model!r} has {usual}; align the sequences"
            )
    if not usual:
        raise InputError("there are names but no sequences")


def _check_names(names: list[str]) -> None:
    _check_count(len(names))
    if "" in names:
        raise InputError(f"sequence {names.index('') + 1} has no name: write one after its '>'")
    for name, times in Counter(names).items():
        if times > 1:
            raise InputError(f"duplicate name: {name!r} is used {times} times; give each sequence its own")


def _check_count(sequences: int) -> None:
    if sequences > MAX_SEQUENCES:
        raise InputError(f"{sequences} sequences are more than the limit of {MAX_SEQUENCES}: keep fewer")


def _check_declared(rows: Rows, declared: int) -> None:
    if len(rows) != declared or not rows:
        raise InputError(f"{declared} sequences are declared, but there are {len(rows)}: correct the count")
