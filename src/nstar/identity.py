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


@cache
def source_file(module: str) -> Path | None:
    base = _SOURCE_ROOT.joinpath(*module.split("."))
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


@cache
def _scan(module: str) -> tuple[str, set[str]]:
    """The digest of one module, with the CSV files beside it that it names, and its imports."""
    file = source_file(module)
    assert file is not None, module
    tree = ast.parse(file.read_bytes())
    imports, data = set(), []
    for node in ast.walk(tree):
        if isinstance(node, _DOCUMENTED) and ast.get_docstring(node, clean=False) is not None:
            del node.body[0]
        elif isinstance(node, ast.Import):
            imports |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module}: relative imports are not traced"
            imports |= {str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)}
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value.endswith(".csv"):
            data += [table.read_text("utf-8") for table in file.parent.glob("*.csv") if table.name == node.value]
    ours = {name for name in imports if name.startswith("nstar.") and source_file(name)}
    return digest(ast.unparse(tree) + "".join(data)), ours
