"""Every job of a run, worked out from the config before any of them starts."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from nstar.errors import InputError
from nstar.identity import digest
from nstar.pipeline.config import SCALES, at_scale, check, declared, read_yaml, suggestion
from nstar.pipeline.grid import STUDIES, Grid, Job

OWN_AREA = "own"
POINT_STAGES = ("sample", "estimate", "test", "bound")
REPORT_TEMPLATE = Path(__file__).with_name("report.html.jinja")
# What each stage writes, under the scale's folder.
_FILES = {
    "sample": ["points/{key}.{version}.sample.pkl"],
    "estimate": ["points/{key}.{version}.estimate.pkl"],
    "test": ["points/{key}.{version}.test.json"],
    "bound": ["bounds/{key}.{version}.json"],
    "fetch": ["downloads/{key}"],
    "collect": ["experiments/{key}.csv"],
    "table": ["tables/{key}.csv"],
    "figure": ["figures/{key}.png", "figures/{key}.pdf"],
    "latex": ["{key}.tex"],
    "area_claims": ["claims/{key}.csv"],
    "claims": ["claims.csv"],
    "provenance": ["provenance.json"],
    "report": ["report.html"],
}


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
        self.jobs: dict[str, dict[str, Job]] = {stage: {} for stage in _FILES} | self._grid.jobs
        # What experiments say that the jobs of their points need on a cluster, by the key of a point.
        self.resources: dict[str, list[dict[str, int]]] = {}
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
        self._add_summaries(areas)

    @property
    def everything(self) -> list[str]:
        files = [file for files in self.targets.values() for file in files]
        files += [*self.files("claims", ""), *self.files("latex", "claims"), *self.files("report", "")]
        return list(dict.fromkeys(files))

    def files(self, stage: str, key: str = "{key}") -> list[str]:
        """A job's outputs. Those of a grid point's jobs leave `{version}` open."""
        folder = "results" if stage == "fetch" else self.results
        return [f"{folder}/{pattern.replace('{key}', key)}" for pattern in _FILES[stage]]

    def _files_of(self, stage: str, keys: Iterable[str]) -> tuple[str, ...]:
        return tuple(file for key in keys for file in self.files(stage, key))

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
        tests, bounds = [key for cell in cells for key in cell.tests], [cell.bound for cell in cells if cell.bound]
        for key in {key.partition("/")[0] for key in tests + bounds}:
            self.resources.setdefault(key, []).append(experiment.get("resources", {}))
        needs = self._files_of("test", tests) + self._files_of("bound", bounds)
        spec = {"name": name, "cells": [_ordered(asdict(cell)) for cell in cells]}
        self.jobs["collect"][name] = Job(spec, ("nstar.pipeline.collect",), needs)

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
            return self.files("fetch", key)[0]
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
            self._files_of("collect", experiments) + self._files_of("table", names),
        )
        files = [file for output in names for file in self.targets[output]]
        self.targets[name] = files + self.files("area_claims", name)

    def _add_output(self, output: dict[str, Any], where: str) -> None:
        name, modules, function = output["name"], ["nstar.pipeline.table"], None
        if name in self.targets or name == output["area"]:
            raise InputError(f"{where}: another output or an area has this name")
        if name == "all" or name in _FILES:
            raise InputError(f"{where}: a rule of the workflow has this name; choose another")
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
        self.jobs["table"][name] = Job(spec, tuple(modules), self._files_of("collect", output["from"]))
        table = self.files("table", name)
        latex = self._add_latex(f"tables/{name}", output.get("caption", name), table)
        self.outputs[name], self.targets[name] = output, table + latex
        if "figure" in output:
            options = dict(output["figure"])
            drawer = declared("nstar.figures", options.pop("draw", "curves"), ("draw",), f"{where}.figure.draw")
            check(options, {"additionalProperties": False, **drawer.schema}, f"{where}.figure")
            spec = {"module": drawer.module, "options": options, "scale": self.scale}
            self.jobs["figure"][name] = Job(spec, ("nstar.pipeline.figure", drawer.module), tuple(table))
            self.targets[name] += self.files("figure", name)

    def _added_to(self, experiments: list[str]) -> list[str]:
        return [method["name"] for method in self.config["methods"] if set(method["add_to"]) & set(experiments)]

    def _add_latex(self, key: str, caption: str, table: list[str]) -> list[str]:
        self.jobs["latex"][key] = Job({"caption": caption}, ("nstar.pipeline.latex",), tuple(table))
        return self.files("latex", key)

    def _add_summaries(self, areas: dict[str, dict[str, Any]]) -> None:
        """The jobs that span all areas. No area's target needs them."""
        self.jobs["claims"][""] = Job({}, ("nstar.pipeline.claims",), self._files_of("area_claims", areas))
        claims = self.files("claims", "")
        self._add_latex("claims", "The checkable statements of the source documents, with their verdicts.", claims)
        shown = (*claims, *self._files_of("table", self.outputs), *self._files_of("figure", self.jobs["figure"]))
        spec: dict[str, Any] = {
            "config": _settings(self.config),
            "areas": {name: _settings(area) for name, area in areas.items() if name != OWN_AREA},
        }
        self.jobs["provenance"][""] = Job(spec, ("nstar.pipeline.provenance",), shown)
        spec = {
            "areas": [{"name": name, "source": area["source"]} for name, area in areas.items()],
            "outputs": [
                {key: output.get(key) for key in ("name", "area", "caption", "origin")} | {"drawn": "figure" in output}
                for output in self.outputs.values()
            ],
        }
        needs = (*self.files("provenance", ""), *shown, *self._files_of("area_claims", areas), str(REPORT_TEMPLATE))
        self.jobs["report"][""] = Job(spec, ("nstar.pipeline.report",), needs)


def _settings(config: dict[str, Any]) -> dict[str, Any]:
    """A config or an area without the keys that no result depends on."""
    experiments = [
        entry if isinstance(entry, str) else {key: entry[key] for key in entry if key != "resources"}
        for entry in config["experiments"]
    ]
    return {key: config[key] for key in config if key != "define"} | {"experiments": experiments}


def _plain_output(experiment: dict[str, Any]) -> dict[str, Any]:
    """What an experiment of the user's shows if no output names it: n* if it has a target, else everything."""
    where = {"quantity": "n_star"} if "target" in experiment else {}
    return {"name": experiment["name"], "from": [experiment["name"]], "where": where, "figure": {}}


def _ordered(cell: dict[str, Any]) -> dict[str, Any]:
    """As lists of pairs: a spec's keys are sorted, and tables keep the config's order."""
    tests = [[key, list(map(list, labels.items()))] for key, labels in cell["tests"].items()]
    return cell | {"point": list(map(list, cell["point"].items())), "tests": tests}
