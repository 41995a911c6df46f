"""Expand an experiment of the config into its grid points and their jobs."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from nstar.columns import RESERVED_COLUMNS
from nstar.errors import InputError
from nstar.identity import canonical, code_digest, digest
from nstar.pipeline import own_code
from nstar.pipeline.config import check, declared, with_defaults

STUDIES = "nstar.studies"
MAX_POINTS = 100_000
# These belong to the experiment, and a block of its grid may override them.
_SETTINGS = ("methods", "replicates", "ladder", "target", "pilot", "keep_mb")


@dataclass(frozen=True)
class Job:
    """`spec` is all that a job is told; `modules` are the code that it runs; `needs` are its input files."""

    spec: dict[str, Any]
    modules: tuple[str, ...]
    needs: tuple[str, ...] = ()

    @property
    def code(self) -> str:
        return code_digest(*self.modules)


@dataclass
class Cell:
    """One grid point of one experiment: the keys of its jobs, and how to label their rows."""

    point: dict[str, Any]
    bound: str | None = None
    tests: dict[str, dict[str, Any]] = field(default_factory=dict)


class Grid:
    """Jobs by stage and key. Experiments that ask for the same work share its jobs."""

    def __init__(self, seed: int, schema: dict[str, Any]) -> None:
        self.jobs: dict[str, dict[str, Job]] = {"sample": {}, "estimate": {}, "test": {}, "bound": {}}
        self._seed, self._schema = seed, schema

    def add(self, experiment: dict[str, Any], plugins: list[dict], file: str | None, where: str) -> list[Cell]:
        """`plugins` are further methods, run at every point that has methods of its own."""
        study = declared(STUDIES, experiment["study"], ("draw", "bounds"), f"{where}.study")
        cells: dict[str, Cell] = {}
        added = [method for entry in plugins for method in _methods(entry, "config")]
        for block in experiment.get("grid", [{}]):
            settings = {key: (experiment | block)[key] for key in _SETTINGS if key in experiment | block}
            check(settings, self._schema | {"$ref": "#/$defs/settings"}, f"{where}.grid")
            methods = [method for entry in settings.get("methods", []) for method in _methods(entry, where)]
            if methods and "draw" not in study.functions:
                raise InputError(f"{where}: the study {experiment['study']} is exact, and takes no methods")
            if not methods and "bounds" not in study.functions:
                raise InputError(f"{where}: the study {experiment['study']} needs methods")
            axes = experiment.get("fixed", {}) | {key: block[key] for key in block if key not in _SETTINGS}
            for values in _product(axes, f"{where}.grid"):
                point = with_defaults(values, study, f"{where}.grid")
                cell = cells.setdefault(canonical(point), Cell(point))
                common = {"study": study.module, "point": point, **_ladder(settings, where)}
                if "bounds" in study.functions and cell.bound is None:
                    seed = {"seed": self._seed} if "rng" in study.functions["bounds"] else {}
                    cell.bound = digest(canonical(common))
                    self.jobs["bound"][cell.bound] = Job(common | seed, ("nstar.pipeline.bound", study.module))
                if methods:
                    extra = [] if cell.tests else added
                    self._add_trials(cell, common, settings, methods + extra, file, where)
        if not cells:
            raise InputError(f"{where}.grid: there are no points at this scale")
        return list(cells.values())

    def _add_trials(
        self,
        cell: Cell,
        common: dict,
        settings: dict,
        methods: list[tuple[str, dict]],
        file: str | None,
        where: str,
    ) -> None:
        pilot = _methods(settings["pilot"], where)[0][1] if "pilot" in settings and common["searched"] else None
        spec = common | {"replicates": settings.get("replicates", 1), "keep_mb": settings.get("keep_mb", 16)}
        spec |= {"pilot": pilot, "file": file}
        key, study, needs = digest(canonical(spec)), common["study"], (file,) if file else ()
        modules = ("nstar.pipeline.sample", study, *([pilot["module"]] if pilot else []))
        self.jobs["sample"][key] = Job(spec | {"seed": self._seed}, modules, needs)
        for name, method in methods:
            # An edit to the user's code changes the job's spec, but not its files' names.
            pair = f"{key}/{digest(canonical({part: method[part] for part in method if part != 'edition'}))}"
            labels = {"method": name, **method["options"]}
            if taken := method["options"].keys() & {*cell.point, *RESERVED_COLUMNS}:
                raise InputError(f"{where}: {name} has an option {min(taken)!r}, the name of a column; rename it")
            if labels in cell.tests.values() or pair in cell.tests:
                raise InputError(f"{where}: the method {name} is listed twice at {canonical(cell.point)}")
            self.jobs["estimate"][pair] = Job(method, ("nstar.pipeline.estimate", study, method["module"]), needs)
            self.jobs["test"][pair] = Job({}, ("nstar.pipeline.test", study))
            cell.tests[pair] = labels


def _methods(entry: dict[str, Any], where: str) -> list[tuple[str, dict[str, Any]]]:
    """A method's options may be lists and ranges, like a point's parameters."""
    where = f"{where}.methods[{entry['name']}]"
    if len(entry.keys() & {"use", "file", "command"}) != 1:
        raise InputError(f"{where}: give exactly one of use, file and command; it has {', '.join(entry)}")
    if "use" not in entry:
        call, edition = own_code.describe(entry, where)
        axes = {key: value for key, value in entry.items() if key not in ("name", "add_to", *own_code.KEYS)}
        spec = {"module": own_code.RUNNER, "call": call, "edition": edition}
        return [(entry["name"], spec | {"options": options}) for options in _product(axes, where)]
    method = declared(STUDIES, entry["use"], ("estimate",), where)
    axes = {key: value for key, value in entry.items() if key not in ("name", "use", "add_to")}
    return [
        (entry["name"], {"module": method.module, "options": with_defaults(options, method, where)})
        for options in _product(axes, where)
    ]


def _ladder(settings: dict[str, Any], where: str) -> dict[str, Any]:
    ladder, target = settings.get("ladder"), settings.get("target")
    if target and not ladder:
        raise InputError(f"{where}: a target needs a ladder of sizes")
    sizes = _values(ladder, f"{where}.ladder") if ladder else None
    if sizes and isinstance(ladder, dict):
        sizes = [round(size) for size in sizes]
    if target:
        rising = "at_least" in target
        level = target["at_least" if rising else "at_most"]
        target = {"level": level, "measure": target.get("measure", "success"), "rising": rising}
        if target["measure"] == "success" and level >= 1:
            raise InputError(f"{where}.target: a success rate of {level} is impossible to show; stay below 1")
    searched = bool(target) and isinstance(ladder, dict)
    return {"sizes": sizes and sorted(set(sizes)), "target": target, "searched": searched}


def _product(axes: dict[str, Any], where: str) -> Iterator[dict[str, Any]]:
    lists = [_values(value, f"{where}.{name}") for name, value in axes.items()]
    if math.prod(map(len, lists)) > MAX_POINTS:
        raise InputError(f"{where}: more than {MAX_POINTS} points in one block")
    return (dict(zip(axes, values, strict=True)) for values in itertools.product(*lists))


def _values(axis: Any, where: str) -> list[Any]:
    """A value, a list of values and ranges, or a range: `from` and `to` with a `step` or a `ratio`."""
    if isinstance(axis, list):
        return [value for item in axis for value in (_values(item, where) if isinstance(item, dict) else [item])]
    if not isinstance(axis, dict):
        return [axis]
    if axis.keys() not in ({"from", "to", "step"}, {"from", "to", "ratio"}):
        raise InputError(f"{where}: a range has the keys from, to, and step or ratio, not {list(axis)}")
    if not all(isinstance(value, int | float) for value in axis.values()):
        raise InputError(f"{where}: a range holds numbers, not {axis}")
    first, last, step, ratio = axis["from"], axis["to"], axis.get("step", 0), axis.get("ratio", 0)
    if last < first or not (step > 0 or (ratio > 1 and first > 0)):
        raise InputError(f"{where}: the range {axis} must rise, by a step above 0 or a ratio above 1")
    count = int(((last - first) / step if step else math.log(last / first) / math.log(ratio)) + 1e-9) + 1
    if count > MAX_POINTS:
        raise InputError(f"{where}: the range {axis} has more than {MAX_POINTS} values")
    values = (float(f"{first + k * step if step else first * ratio**k:.12g}") for k in range(count))
    return [int(value) if value.is_integer() else value for value in values]
