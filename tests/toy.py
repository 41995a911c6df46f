"""A copy of the project with a study that needs no kernel, so that tests of the workflow are cheap and may edit it."""

import os
import shutil
import subprocess
import sys

import yaml
from support import ROOT

COIN = {
    "name": "coin",
    "study": "toy.coin",
    "grid": [{"bias": [0.1, 0.2]}],
    "methods": [{"name": "majority", "use": "toy.majority", "margin": 0}],
    "ladder": {"from": 2, "to": 5000, "ratio": 2},
    "target": {"at_least": 0.8},
    "replicates": 40,
}
SQUARE = {"name": "square", "study": "toy.square", "grid": [{"x": [1, 2]}]}
CONFIG = {"experiments": [COIN, SQUARE], "outputs": [{"name": "squares", "from": ["square"]}]}
# For tests of an installed copy, which has only the real studies.
ISING = {
    "name": "ising",
    "study": "dynamics.recovery",
    "fixed": {"graph": "regular3_ferro", "regime": "M", "sampler": "glauber"},
    "grid": [{"beta": [0.6, 0.7, 0.8]}],
    "methods": [{"name": "D-RPLE", "use": "dynamics.nodewise", "loss": "rple", "c": [0.1, 0.2]}],
    "ladder": {"from": 1000, "to": 100_000, "ratio": 2},
    "target": {"at_least": 0.8},
    "replicates": 20,
}


class Toy:
    """`project` is the copy of the code, and `folder` is where it runs."""

    def __init__(self, root):
        self.root, self.project, self.folder = root, root / "project", root / "my work"
        self.results = self.folder / "results/quick"
        self.environment = os.environ | {"PYTHONPATH": str(self.project / "src")}

    @classmethod
    def create(cls, root):
        toy = cls(root)
        for part in ("src", "workflow", "config", "profiles"):
            shutil.copytree(ROOT / part, toy.project / part)
        shutil.copy(ROOT / "Snakefile", toy.project)
        shutil.copytree(ROOT / "tests/workflow/toy_study", toy.project / "src/nstar/studies/toy")
        toy.folder.mkdir()
        return toy

    def copy(self, root):
        shutil.copytree(self.root, root, dirs_exist_ok=True)
        return Toy(root)

    def edit(self, module, old, new):
        file = self.project / "src/nstar" / module
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new, 1))

    def command(self, config, *flags):
        (self.folder / "mine.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
        return [sys.executable, "-m", "nstar.cli", "reproduce", "--configfile", "mine.yaml", *flags]

    def call(self, command):
        return subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True, text=True)

    def run(self, config, *flags):
        """The logs of the jobs that ran, as a list of names for each stage."""
        before = self._logs()
        done = self.call(self.command(config, *flags))
        assert done.returncode == 0, done.stderr
        ran = {}
        for log, _ in sorted(self._logs() - before):
            ran.setdefault(log.parts[0].removesuffix(".log"), []).append(log.name.removesuffix(".log"))
        return ran

    def _logs(self):
        logs = self.results / "logs"
        return {(log.relative_to(logs), log.stat().st_mtime_ns) for log in logs.rglob("*.log")}


def contents(results):
    """Every file but the logs, which hold times."""
    files = [file for file in results.rglob("*") if file.is_file() and file.relative_to(results).parts[0] != "logs"]
    assert files
    return {str(file.relative_to(results)): file.read_bytes() for file in files}
