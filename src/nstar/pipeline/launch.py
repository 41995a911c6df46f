"""What the rules call: a plan's jobs in the form that Snakemake needs."""

import atexit
import copy
import gc
import os
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import cached_property
from pathlib import Path
from typing import Any

from snakemake.io import local
from snakemake.utils import update_config

from nstar.errors import InputError
from nstar.identity import canonical
from nstar.pipeline.code_memo import CodeMemo
from nstar.pipeline.config import read_yaml
from nstar.pipeline.console import Stop
from nstar.pipeline.plan import POINT_STAGES, Plan
from nstar.pipeline.resources import amount
from nstar.pipeline.versions import Versions
from nstar.pipeline.workers import Order, Workers

_STAMPS = Path(".snakemake/nstar")


class Launcher:
    """A rule's wildcard `key` picks its job."""

    def __init__(self, workflow: Any, config: dict[str, Any]) -> None:
        # Snakemake's imports and its graph of jobs live to the end; collecting them often finds nothing.
        gc.freeze()
        gc.set_threshold(100_000)
        self._workflow, self._project = workflow, Path(str(workflow.current_basedir))
        try:
            # Not a `configfile:`, which Snakemake skips in a module that is given a config.
            settings = read_yaml(self._project / "config/config.yaml")
            update_config(settings, copy.deepcopy(config))
            self.plan = Plan(settings, self._project)
            _STAMPS.mkdir(parents=True, exist_ok=True)
        except (InputError, OSError) as error:
            cause = f"{Path(error.filename).absolute()}: {error.strerror}" if isinstance(error, OSError) else error
            print(f"nstar: {cause}", file=sys.stderr, flush=True)
            # Snakemake would wrap an exception, or sys.exit, in a traceback.
            os._exit(2)
        memo = CodeMemo(_STAMPS / "code.json")
        atexit.register(memo.save)
        self._versions, self._workers = Versions(self.plan, memo.digest), Workers(self._modules_to_run)
        # Inside a submission, Snakemake takes every core that it can see, which may be the whole node's.
        granted = int(os.environ.get("SLURM_CPUS_PER_TASK", 1))
        self._core = threading.Semaphore(granted) if workflow.remote_exec else nullcontext()

    def needs(self, stage: str) -> Callable[[Any], list[str]]:
        def inputs(wildcards: Any) -> list[str]:
            self._keep_rules_in_threads()
            key = wildcards.get("key", "")
            files, version = self._versions.inputs(stage, key), self._versions.of(stage, key)
            if wildcards.get("version", version) != version:
                raise Stop("the code or the config has changed since this job was submitted; start the run again")
            if stage in POINT_STAGES or stage == "fetch":
                return files
            # These outputs have fixed names. A stamp as new as the version keeps them from passing for current
            # where Snakemake has no record of them, as after .snakemake/ is deleted.
            if not (_STAMPS / version).exists():
                (_STAMPS / version).touch()
            return [*files, local(str(_STAMPS / version))]

        return inputs

    def task(self, stage: str) -> Callable[[Any], list[str]]:
        """A parameter that changes exactly when the job must be rerun."""
        return lambda wildcards: [stage, key := wildcards.get("key", ""), self._versions.of(stage, key)]

    def resource(self, stage: str, name: str) -> Callable[[Any, int], int]:
        return lambda wildcards, attempt: amount(self.plan, stage, wildcards.key, name, attempt)

    def run(self, task: list[str], inputs: Sequence[str], outputs: Sequence[str], log: Sequence[str]) -> None:
        stage, key, version = task
        job = self.plan.jobs[stage][key]
        read = [str(file) for file in inputs if Path(file).parent != _STAMPS]
        with self._core:
            failure = self._workers.run(
                Order(job.modules[0], stage, canonical(job.spec), read, list(map(str, outputs)), str(log[0]))
            )
        if failure:
            raise Stop(f"{outputs[0]} was not made: {failure} (see {log[0]})")
        if stage in POINT_STAGES:
            for file in (*outputs, *log):
                _remove_other_versions(Path(file), version)

    @cached_property
    def _own_rules(self) -> set[Any]:
        """Another workflow may have rules of its own, and may rename ours."""
        folder = self._project / "workflow/rules"
        return {rule for rule in self._workflow.rules if Path(str(rule.basedir)) == folder}

    def _keep_rules_in_threads(self) -> None:
        """Do what --force-use-threads does, which neither a group's submission nor another workflow's profile passes.

        Our rules only wait for a process; without threads, each would start Snakemake again.
        """
        settings = self._workflow.execution_settings
        if not settings.use_threads:
            others = set(self._workflow.rules) - self._own_rules
            settings.use_threads = not any(rule.is_run or rule.shadow_depth for rule in others)

    def _modules_to_run(self) -> set[str]:
        jobs = [job for job in self._workflow.dag.needrun_jobs() if job.rule in self._own_rules]
        # Under a cluster's executor, the other jobs run elsewhere.
        tasks = [job.params.task for job in jobs if job.is_local or self._workflow.local_exec]
        return {
            module
            for stage, key, _ in tasks
            if key in self.plan.jobs[stage]
            for module in self.plan.jobs[stage][key].modules
        }


def _remove_other_versions(file: Path, version: str) -> None:
    for other in file.parent.glob(file.name.replace(version, "*")):
        if other != file:
            other.unlink(missing_ok=True)
