"""Read and check the config. Nothing here imports a study: the Snakefile must start quickly."""

import ast
import difflib
import math
import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from jsonschema import Draft202012Validator, ValidationError
from jsonschema.exceptions import best_match

from nstar.errors import InputError
from nstar.identity import source_file

SCALES = ("quick", "paper")
# YAML 1.1 reads 1e5 and 1.0e5 as text.
_EXPONENT_FORM = re.compile(r"[-+]?\d+\.?\d*[eE][-+]?\d+")


class Declared(NamedTuple):
    """What a module's source says of itself: its schema, and the arguments of its functions."""

    module: str
    schema: dict[str, Any]
    functions: dict[str, list[str]]


def read_yaml(path: Path) -> Any:
    try:
        return yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except yaml.YAMLError as error:
        raise InputError(f"{path.name}: {' '.join(str(error).split())}") from None


def at_scale(value: Any, scale: str, where: str) -> Any:
    """Replace each `{quick: a, paper: b}` by this scale's value."""
    if isinstance(value, dict):
        if value.keys() & set(SCALES):
            if value.keys() != set(SCALES):
                raise InputError(f"{where}: a value by scale has the keys quick and paper, not {list(value)}")
            return at_scale(value[scale], scale, where)
        return {key: at_scale(item, scale, f"{where}.{key}") for key, item in value.items()}
    if isinstance(value, list):
        return [at_scale(item, scale, f"{where}[{_label(item, index)}]") for index, item in enumerate(value)]
    if isinstance(value, str) and _EXPONENT_FORM.fullmatch(value):
        value = float(value)
    if isinstance(value, float):
        if not math.isfinite(value):
            raise InputError(f"{where}: {value} is not a finite number")
        return int(value) if value.is_integer() else value
    return value


def check(value: Any, schema: dict[str, Any], where: str) -> None:
    """Raise one line that names the first thing wrong. A misspelt key comes before what it leaves missing."""
    errors = list(Draft202012Validator(schema).iter_errors(value))
    if not errors:
        return
    error = next((error for error in errors if error.validator == "additionalProperties"), None) or best_match(errors)
    for step in error.absolute_path:
        value = value[step]
        where += f"[{_label(value, step)}]" if isinstance(step, int) else f".{step}"
    raise InputError(f"{where}: {_explain(error)}")


def with_defaults(values: dict[str, Any], declared: Declared, where: str) -> dict[str, Any]:
    """Check a study's point or a method's options. A property with no default is required."""
    properties = declared.schema.get("properties", {})
    filled = {name: rule["default"] for name, rule in properties.items() if "default" in rule} | values
    check(filled, {"required": list(properties), "additionalProperties": False, **declared.schema}, where)
    return {name: filled[name] for name in properties if name in filled}


def declared(package: str, name: str, needs: tuple[str, ...], where: str) -> Declared:
    """The module `package.name`, which must define one of the functions in `needs`."""
    found = _declared(f"{package}.{name}", "OPTIONS" if "estimate" in needs else "SCHEMA")
    if found is None or not found.functions.keys() & set(needs):
        raise InputError(f"{where}: there is no module {package}.{name} with a function {' or '.join(needs)}")
    return found


def suggestion(word: Any, choices: Any) -> str:
    near = difflib.get_close_matches(str(word), list(choices), 1)
    return f"did you mean {near[0]!r}?" if near else f"choose from {', '.join(choices) or 'nothing'}"


@cache
def _declared(module: str, literal: str) -> Declared | None:
    file = source_file(module)
    if file is None:
        return None
    schema, functions = {}, {}
    for node in ast.parse(file.read_bytes()).body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == literal:
            schema = ast.literal_eval(node.value)
        elif isinstance(node, ast.FunctionDef):
            functions[node.name] = [argument.arg for argument in node.args.args + node.args.kwonlyargs]
    return Declared(module, schema, functions)


def _explain(error: ValidationError) -> str:
    rule: Any = error.schema
    instance: Any = error.instance
    if error.validator == "additionalProperties":
        known = rule.get("properties", {})
        unknown = next(key for key in instance if key not in known)
        return f"unknown key {unknown!r}; {suggestion(unknown, known)}"
    return error.message if len(error.message) < 200 else f"{error.message[:60]} ... {error.message[-100:]}"


def _label(item: Any, index: int) -> Any:
    return item.get("name", index) if isinstance(item, dict) else index
