"""Digests of parameters and of code. Standard library only: the Snakefile imports this."""

import ast
import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

_SOURCE_ROOT = Path(__file__).parent.parent
_DOCUMENTED = (ast.Module, ast.FunctionDef, ast.ClassDef)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def canonical(value: Any) -> str:
    """JSON in which 1 equals 1.0, 0.1 + 0.2 equals 0.3, and the order of keys is irrelevant."""
    return json.dumps(_rounded(value), sort_keys=True, separators=(",", ":"), allow_nan=False)


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    if isinstance(value, float):
        value = float(f"{value:.12g}")
        return int(value) if value.is_integer() else value
    return value


def source_file(module: str, root: Path = _SOURCE_ROOT) -> Path | None:
    base = root.joinpath(*module.split("."))
    return next((file for file in (base / "__init__.py", base.with_suffix(".py")) if file.is_file()), None)


@cache
def code_digest(*modules: str) -> str:
    """A digest of these modules and all that they import from nstar, blind to comments and docstrings."""
    seen: set[str] = set()
    pending = set(modules)
    while pending:
        seen |= pending
        pending = {name for module in pending for name in _scan(module)[1]} - seen
    return digest(repr([(module, _scan(module)[0]) for module in sorted(seen)]))


def scan(tree: ast.Module, package: str) -> tuple[str, set[str]]:
    """A digest of parsed code without its docstrings, and the dotted name of all that it imports."""
    imports = set()
    for node in ast.walk(tree):
        if isinstance(node, _DOCUMENTED) and ast.get_docstring(node, clean=False) is not None:
            del node.body[0]
        elif isinstance(node, ast.Import):
            imports |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            above = package.rsplit(".", node.level - 1)[0] if node.level else ""
            base = ".".join(filter(None, [above, node.module]))
            imports |= {f"{base}.{alias.name}".lstrip(".") for alias in node.names}
    return digest(ast.unparse(tree)), imports


def our_modules(names: set[str]) -> set[str]:
    """The modules of nstar that these imported names are, or else stand in."""
    modules = {name if source_file(name) else name.rpartition(".")[0] for name in names if name.startswith("nstar.")}
    return set(filter(source_file, modules))


@cache
def _scan(module: str) -> tuple[str, set[str]]:
    """The digest of one of our modules, with the CSV files beside it that it names, and its imports."""
    file = source_file(module)
    assert file is not None, module
    text = file.read_text("utf-8")
    own, imports = scan(ast.parse(text), ".".join(file.relative_to(_SOURCE_ROOT).parts[:-1]))
    data = [table.read_text("utf-8") for table in sorted(file.parent.glob("*.csv")) if f'"{table.name}"' in text]
    return digest(own + "".join(data)), our_modules(imports)
