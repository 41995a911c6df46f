"""Every job of a run, worked out from the config before any of them starts."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from nstar.errors import InputError
from nstar.identity import digest
from nstar.pipeline.config import SCALES, at_scale, check, declared, read_yaml, suggestion
from nstar.pipeline.grid import STUDIES, Grid, Job

OWN_AREA = "own"


class Plan:
    """`jobs[stage][key]` is a job, and `targets[name]` the files of an area or an output."""

    def __init__(self, config: dict[str, Any], project: Path) -> None:
        if config.get("scale") not in SCALES:
            raise InputError(f"config.scale: unknown scale {config.get('scale')!r}; choose quick or paper")
        self.scale: str = config["scale"]
        self.results = f"results/{self.scale}"
        self._schema = read_yaml(project / "workflow/schemas/config.schema.yaml")
        self.config = self._checked(config, "config", "config")
        self._grid = Grid(self.config["seed"], self._schema)
        later = ("fetch", "collect", "table", "figure", "area_claims", "claims")
        self.jobs: dict[str, dict[str, Job]] = self._grid.jobs | {stage: {} for stage in later}
        self.targets: dict[str, list[str]] = {}
        self.outputs: dict[str, dict[str, Any]] = {}

        named = [entry for entry in self.config["experiments"] if isinstance(entry, str)]
        areas = {name: self._built_in(name, project / "config") for name in named}
        own = [entry for entry in self.config["experiments"] if not isinstance(entry, str)]
        if own or self.config["outputs"]:
            areas[OWN_AREA] = {"source": "your config", "experiments": own, "outputs": self.config["outputs"]}
        for name, area in areas.items():
            for experiment in area["experiments"]:
                self._add_experiment(experiment, f"{name}.experiments[{experiment['name']}]")
        for method in self.config["methods"]:
            for name in set(method["add_to"]) - self.jobs["collect"].keys():
                where = f"config.methods[{method['name']}].add_to"
                raise InputError(f"{where}: unknown experiment {name!r}; {suggestion(name, self.jobs['collect'])}")
        for name, area in areas.items():
            self._add_area(name, area)
        parts = tuple(f"{self.results}/claims/{name}.csv" for name in areas)
        self.jobs["claims"][""] = Job({}, ("nstar.pipeline.claims",), parts)

    @property
    def everything(self) -> list[str]:
        return [
            *dict.fromkeys(file for files in self.targets.values() for file in files),
            f"{self.results}/claims.csv",
        ]

    def _checked(self, value: Any, kind: str, where: str) -> Any:
        value = at_scale(value, self.scale, where)
        check(value, self._schema | {"$ref": f"#/$defs/{kind}"}, where)
        return value

    def _built_in(self, name: str, folder: Path) -> dict[str, Any]:
        known = sorted(file.stem for file in folder.glob("*.yaml") if file.stem != "config")
        if name not in known:
            raise InputError(f"config.experiments: unknown area {name!r}; {suggestion(name, known)}")
        return self._checked(read_yaml(folder / f"{name}.yaml"), "area", name)

    def _add_experiment(self, experiment: dict[str, Any], where: str) -> None:
        name = experiment["name"]
        if name in self.jobs["collect"]:
            raise InputError(f"{where}: two experiments have this name")
        plugins = [method for method in self.config["methods"] if name in method["add_to"]]
        cells = self._grid.add(experiment, plugins, self._data_file(experiment.get("data"), where), where)
        needs = [f"{self.results}/points/{key}.test.json" for cell in cells for key in cell.tests]
        needs += [f"{self.results}/bounds/{cell.bound}.json" for cell in cells if cell.bound]
        spec = {"name": name, "cells": [_ordered(asdict(cell)) for cell in cells]}
        self.jobs["collect"][name] = Job(spec, ("nstar.pipeline.collect",), tuple(needs))

    def _data_file(self, name: str | None, where: str) -> str | None:
        """The user's file that an experiment reads: a path, a download, or none."""
        if name is None:
            return None
        if name not in self.config["data"]:
            raise InputError(f"{where}.data: unknown name {name!r}; {suggestion(name, self.config['data'])}")
        source = self.config["data"][name]
        if isinstance(source, dict):
            key = digest(source["sha256"].lower()) + Path(source["url"]).suffix
            self.jobs["fetch"][key] = Job(source, ("nstar.pipeline.fetch",))
            return f"results/downloads/{key}"
        if source is not None and not Path(source).expanduser().is_file():
            raise InputError(f"config.data.{name}: there is no file {source}")
        return source and str(Path(source).expanduser())

    def _add_area(self, name: str, area: dict[str, Any]) -> None:
        experiments = [experiment["name"] for experiment in area["experiments"]]
        shown = {used for output in area["outputs"] for used in output["from"]}
        plain = [_plain_output(experiment) for experiment in area["experiments"] if experiment["name"] not in shown]
        outputs = area["outputs"] + (plain if name == OWN_AREA else [])
        for output in outputs:
            self._add_output(output | {"area": name, "source": area["source"]}, f"{name}.outputs[{output['name']}]")
        module = declared(STUDIES, area["claims"], ("claims",), f"{name}.claims").module if "claims" in area else None
        names = [output["name"] for output in outputs]
        self.jobs["area_claims"][name] = Job(
            {
                "area": name,
                "source": area["source"],
                "module": module,
                "experiments": experiments,
                "outputs": names,
                "added": self._added_to(experiments),
            },
            ("nstar.pipeline.claims", *filter(None, [module])),
            (
                *map(self._rows_file, experiments),
                *(f"{self.results}/tables/{output}.csv" for output in names),
            ),
        )
        files = [file for output in names for file in self.targets[output]]
        self.targets[name] = [*files, f"{self.results}/claims/{name}.csv"]

    def _add_output(self, output: dict[str, Any], where: str) -> None:
        name, modules, function = output["name"], ["nstar.pipeline.table"], None
        if name in self.targets:
            raise InputError(f"{where}: another output or an area has this name")
        for used in output["from"]:
            if used not in self.jobs["collect"]:
                raise InputError(f"{where}.from: unknown experiment {used!r}; {suggestion(used, self.jobs['collect'])}")
        if "table" in output:
            module, _, function = output["table"].rpartition(".")
            modules.append(declared(STUDIES, module, (function,), f"{where}.table").module)
        kept = dict(output.get("where", {}))
        if "method" in kept:
            listed = kept["method"] if isinstance(kept["method"], list) else [kept["method"]]
            kept["method"] = listed + self._added_to(output["from"])
        spec = {"where": kept, "function": function and [modules[-1], function]}
        self.jobs["table"][name] = Job(spec, tuple(modules), tuple(map(self._rows_file, output["from"])))
        self.outputs[name], self.targets[name] = output, [f"{self.results}/tables/{name}.csv"]
        if "figure" in output:
            options = dict(output["figure"])
            drawer = declared("nstar.figures", options.pop("draw", "curves"), ("draw",), f"{where}.figure.draw")
            check(options, {"additionalProperties": False, **drawer.schema}, f"{where}.figure")
            spec = {"module": drawer.module, "options": options, "scale": self.scale}
            self.jobs["figure"][name] = Job(spec, ("nstar.pipeline.figure", drawer.module), (*self.targets[name],))
            self.targets[name] += [f"{self.results}/figures/{name}.{kind}" for kind in ("png", "pdf")]

    def _added_to(self, experiments: list[str]) -> list[str]:
        return [method["name"] for method in self.config["methods"] if set(method["add_to"]) & set(experiments)]

    def _rows_file(self, experiment: str) -> str:
        return f"{self.results}/experiments/{experiment}.csv"


def _plain_output(experiment: dict[str, Any]) -> dict[str, Any]:
    """What an experiment of the user's shows if no output names it: n* if it has a target, else everything."""
    where = {"quantity": "n_star"} if "target" in experiment else {}
    return {"name": experiment["name"], "from": [experiment["name"]], "where": where, "figure": {}}


def _ordered(cell: dict[str, Any]) -> dict[str, Any]:
    """As lists of pairs: a spec's keys are sorted, and tables keep the config's order."""
    tests = [[key, list(map(list, labels.items()))] for key, labels in cell["tests"].items()]
    return cell | {"point": list(map(list, cell["point"].items())), "tests": tests}
