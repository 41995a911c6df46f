"""A grid point's replicates, and one method's trials on them."""

import errno
import importlib
import inspect
import pickle
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil

from nstar.files import atomic
from nstar.identity import canonical, digest
from nstar.measure.crossing import Target
from nstar.studies.trial import Trial

_DRAWS, _METHODS, _SUMMARIES = range(3)
_SLOW_DRAW, _PAUSED_BYTES = 0.005, 10**9
_MACHINE_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.ENOMEM)


class Outcome(NamedTuple):
    """`answer` is None if the method raised `error`."""

    answer: Any
    truth: Any
    error: str = ""


@dataclass
class Setup:
    """What the config says of one grid point."""

    study: str
    point: dict[str, Any]
    sizes: list[int] | None
    target: Any
    searched: bool
    seed: int = 0
    replicates: int = 1
    keep_mb: float = 0
    pilot: dict[str, Any] | None = None
    file: str | None = None

    def __post_init__(self) -> None:
        self.target = self.target and Target(**self.target)
        # The seed depends on neither the point's place in the grid, nor the methods, nor the code.
        self._entropy = [self.seed, int(digest(canonical([self.study, self.point])), 16)]

    @property
    def rungs(self) -> int:
        return len(self.sizes) if self.sizes else 1

    def rng(self, *stream: int) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self._entropy, spawn_key=stream))

    def defines(self, function: str) -> bool:
        return hasattr(importlib.import_module(self.study), function)

    def call(self, function: str, **values: Any) -> Any:
        """Call one of the study's functions with those of the values on offer that it names."""
        callee = getattr(importlib.import_module(self.study), function)
        offered = {
            "point": self.point,
            "sizes": self.sizes,
            "target": self.target,
            "file": self.file,
            **values,
        }
        if "rng" in _parameters(callee) and "rng" not in offered:
            offered["rng"] = self.rng(_SUMMARIES)
        return callee(**{name: offered[name] for name in _parameters(callee) if name in offered})

    def judge(self, outcome: Outcome) -> dict[str, Any]:
        return self.call("judge", answer=outcome.answer, truth=outcome.truth)


@dataclass
class Draws:
    """The replicates of a point. `kept` saves time only: the seed gives the same draws again."""

    setup: Setup
    start: int = 0
    kept: dict[tuple[int, int], bytes] = field(default_factory=dict)
    _paused: dict[int, tuple[int, Any, float]] = field(default_factory=dict)

    def trials(self, replicate: int, rungs: list[int]) -> Iterator[tuple[int, Trial]]:
        if all((replicate, rung) in self.kept for rung in rungs):
            yield from ((rung, pickle.loads(self.kept[replicate, rung])) for rung in rungs)
            return
        first, items, seconds = self._paused.pop(replicate, (0, None, 0.0))
        if items is None or first > min(rungs):
            first, items, seconds = 0, self.setup.call("draw", rng=self.setup.rng(_DRAWS, replicate)), 0.0
        for rung in range(first, max(rungs) + 1):
            started = time.process_time()
            item = next(items)
            seconds += time.process_time() - started
            if rung in rungs:
                yield rung, item() if callable(item) else item
        # A search may come back for a higher rung. Slow draws then go on from here, memory permitting.
        if self.setup.searched and seconds > _SLOW_DRAW and psutil.Process().memory_info().rss < _PAUSED_BYTES:
            self._paused[replicate] = max(rungs) + 1, items, seconds

    def __reduce__(self) -> tuple:
        return Draws, (self.setup, self.start, self.kept)


class Trials:
    """Runs a method where it is asked to, once for each replicate and rung."""

    def __init__(self, draws: Draws, method: dict[str, Any]) -> None:
        self._draws, self._setup = draws, draws.setup
        module, self._options = importlib.import_module(method["module"]), method["options"]
        self._estimate = module.bind(method["call"]) if "call" in method else module.estimate
        self._outcomes: list[dict[int, Outcome]] = [{} for _ in range(draws.setup.replicates)]
        self._scores: dict[tuple[int, int], np.ndarray] = {}

    def outcomes(self, replicates: int, rungs: range) -> dict[int, list[Outcome]]:
        for replicate, done in enumerate(self._outcomes[:replicates]):
            for rung, trial in self._draws.trials(replicate, [rung for rung in rungs if rung not in done]):
                done[rung] = self._run(trial, replicate, rung)
        return {rung: [done[rung] for done in self._outcomes[:replicates]] for rung in rungs}

    def scores(self, replicates: int, rungs: range) -> np.ndarray:
        """The target's measure, as [rung, trial]."""
        for rung, outcomes in self.outcomes(replicates, rungs).items():
            for replicate, outcome in enumerate(outcomes):
                if (replicate, rung) not in self._scores:
                    self._scores[replicate, rung] = self._setup.judge(outcome)[self._setup.target.measure]
        return np.array([np.hstack([self._scores[each, rung] for each in range(replicates)]) for rung in rungs])

    def _run(self, trial: Trial, replicate: int, rung: int) -> Outcome:
        extras: dict[str, Any] = {}
        if "rng" in _parameters(self._estimate):
            extras["rng"] = self._setup.rng(_METHODS, replicate, rung)
        if "start" in _parameters(self._estimate):
            # Only from less of the same replicate's data, so that a start cannot leak the truth.
            done = self._outcomes[replicate]
            below = [other for other in done if other < rung]
            extras["start"] = done[max(below)].answer if below else None
        try:
            return Outcome(self._estimate(trial.data, **self._options, **extras), trial.truth)
        except Exception as error:
            # No fault of the method's: a full disk can stop it just as its kernels are being cached.
            if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno in _MACHINE_FAULTS):
                raise
            return Outcome(None, trial.truth, f"{type(error).__name__}: {error}")


def store(value: Any, path: str) -> None:
    with atomic(path) as temporary, temporary.open("wb") as stream:
        pickle.dump(value, stream, protocol=5)


def load(path: str) -> Any:
    with Path(path).open("rb") as stream:
        return pickle.load(stream)


@cache
def _parameters(function: Callable[..., Any]) -> frozenset[str]:
    return frozenset(inspect.signature(function).parameters)
