"""A user's own estimator, as the plan sees it: checked, and digested so that an edit reruns it alone."""

import ast
import shlex
import shutil
from pathlib import Path
from typing import Any

from nstar.errors import InputError
from nstar.identity import code_digest, digest, our_modules, scan, source_file
from nstar.pipeline.config import suggestion
from nstar.pipeline.origin import checksum

RUNNER = "nstar.pipeline.plugin"
KEYS = ("file", "function", "command", "depends")


def describe(entry: dict[str, Any], where: str) -> tuple[dict[str, Any], str]:
    """How to call it, and a digest of the files that it is made of."""
    files = [_existing(name, f"{where}.depends") for name in entry.get("depends", [])]
    if "file" in entry:
        file, function = _existing(entry["file"], f"{where}.file"), entry.get("function", "estimate")
        defined = _names(_parse(file, where))
        if function not in defined:
            raise InputError(f"{where}: {file} has no function {function!r}; {suggestion(function, defined)}")
        call: dict[str, Any] = {"file": str(file), "function": function}
        parts = _python_digests(file, where)
    else:
        call, parts = {"command": _words(entry["command"], f"{where}.command")}, []
        files += [Path(word) for word in call["command"] if len(word) < 255 and Path(word).is_file()]
    return call, digest(repr(parts + [checksum(file) for file in files]))


def _words(command: str, where: str) -> list[str]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise InputError(f"{where}: {error}") from None
    if "{data}" not in command or "{answer}" not in command:
        raise InputError(f"{where}: name {{data}}, the CSV file to read, and {{answer}}, the one to write")
    if not shutil.which(words[0]):
        raise InputError(f"{where}: there is no program {words[0]}")
    return words


def _python_digests(first: Path, where: str) -> list[str]:
    """Of the file, the modules beside it that it imports, and what they use of nstar."""
    found, pending = {}, [first]
    while pending:
        file = pending.pop()
        if file not in found:
            package = ".".join(file.relative_to(first.parent).parts[:-1])
            own, imports = scan(_parse(file, where), package)
            found[file] = own + code_digest(*sorted(our_modules(imports)))
            parents = {name.rsplit(".", up)[0] for name in imports for up in range(name.count(".") + 1)}
            pending += filter(None, (source_file(name, first.parent) for name in sorted(parents)))
    return list(found.values())


def _names(tree: ast.Module) -> list[str]:
    """What the file defines, assigns or imports."""
    nodes = list(ast.walk(tree))
    defined = [node.name for node in nodes if isinstance(node, ast.FunctionDef)]
    defined += [node.asname or node.name for node in nodes if isinstance(node, ast.alias)]
    return defined + [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]


def _parse(file: Path, where: str) -> ast.Module:
    try:
        return ast.parse(file.read_bytes())
    except SyntaxError as error:
        raise InputError(f"{where}: {file}, line {error.lineno}: {error.msg}") from None


def _existing(name: str, where: str) -> Path:
    path = Path(name).expanduser()
    if not path.is_file():
        raise InputError(f"{where}: there is no file {name}; paths start from the folder where nstar runs")
    return path
