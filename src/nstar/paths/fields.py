"""A batch of simulated trials, kept as its seed. Each trial's noise serves every path and every signal."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from nstar.paths.families import FAMILIES
from nstar.paths.layout import Layout
from nstar.paths.noise import fill_normal
from nstar.paths.walks import planted_nodes


@dataclass(frozen=True)
class Fields:
    lattice: Layout
    count: int
    seed: int
    family: str = "gaussian"

    def noise(self, stream: str = "trials") -> Iterator[np.ndarray]:
        """Each trial's field, in one array that the next overwrites. Other streams are independent of the trials."""
        rng, field, family = self._rng(stream), np.empty(self.lattice.size, np.float32), FAMILIES[self.family]
        for _ in range(self.count):
            if self.family == "gaussian":
                fill_normal(field, rng)
            else:
                field[:] = family.draw(rng, family.null_mean, len(field))
            yield field

    def paths(self, kind: str) -> np.ndarray:
        """The nodes of each trial's path of this kind."""
        return planted_nodes(kind, self.lattice, self.count, self._rng(kind))

    @contextmanager
    def planted(self, field: np.ndarray, trial: int, nodes: np.ndarray, signal: float) -> Iterator[None]:
        """Within the block, the field holds the signal on these nodes."""
        noise, family = field[nodes], FAMILIES[self.family]
        if self.family == "gaussian":
            field[nodes] = noise + np.float32(signal)
        else:
            field[nodes] = family.draw(self._rng(f"signal {trial}"), family.mean(signal), len(nodes))
        try:
            yield
        finally:
            field[nodes] = noise

    def _rng(self, stream: str) -> np.random.Generator:
        return np.random.default_rng([self.seed, zlib.crc32(stream.encode())])
