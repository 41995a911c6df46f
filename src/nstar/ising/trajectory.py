"""One long trajectory, kept as counts (the T-regime)."""

import numpy as np
from numpy.typing import ArrayLike

from nstar.bits import Seed, new_stream
from nstar.ising.chain import count_updates, record_updates, starting_state
from nstar.ising.counts import Counts, pack
from nstar.ising.model import TABLE_SPINS, Model, as_count, rule_code
from nstar.ising.skipping import skip
from nstar.ising.tabled import TabledChain

_FIRST_STRETCH = 1 << 14
_BLOCK_CELLS = 1 << 20


class Trajectory:
    """A chain from `start` (default: a uniform state), with no burn-in.

    It takes plain steps while flips are common and jumps from flip to flip while they are rare.
    The choice looks only at the past, so the law is exact either way.
    """

    def __init__(self, model: Model, rule: str = "glauber", rng: Seed = None, start: ArrayLike | None = None) -> None:
        generator = np.random.default_rng(rng)
        engine = TabledChain if model.size <= TABLE_SPINS else SparseChain
        self._chain = engine(model, starting_state(model, start, generator), rule_code(rule), generator)
        self._time, self._cold = 0, False

    def advance(self, samples: int) -> "Trajectory":
        end = self._time + as_count(samples, "samples")
        while self._time < end:
            steps = min(end - self._time, max(self._time, _FIRST_STRETCH))
            flips = (self._chain.skip if self._cold else self._chain.step)(self._time, steps)
            self._cold = flips * self._chain.jump_cost < steps
            self._time += steps
        return self

    def counts(self) -> Counts:
        return self._chain.counts()


class SparseChain:
    """The same two moves as TabledChain, on a model too large for tables."""

    def __init__(self, model: Model, spins: np.ndarray, rule: int, rng: np.random.Generator) -> None:
        self._model, self._spins, self._rule, self._rng = model, spins, rule, rng
        self.jump_cost = 2 * model.size
        self._parts = [count_updates(spins, np.empty(0, np.int32), np.empty(0, np.int8))]

    def step(self, time: int, steps: int) -> int:
        flips = 0
        for done in range(0, steps, _BLOCK_CELLS):
            before, block = self._spins.copy(), min(_BLOCK_CELLS, steps - done)
            nodes, values, flipped = record_updates(self._model, self._spins, self._rule, time + done, block, self._rng)
            self._add(count_updates(before, nodes, values))
            flips += flipped
        return flips

    def skip(self, time: int, steps: int) -> int:
        flips, end, size = 0, time + steps, self._model.size
        while time < end:
            limits = end - time, min(end - time, _BLOCK_CELLS // size)
            visited, table = skip(
                self._model.adjacency,
                self._spins,
                self._rule,
                time % size,
                *limits,
                new_stream(self._rng),
                self._rng,
            )
            self._add(Counts.from_table(pack(visited), table))
            time += int(table.sum())
            flips += len(visited) - 1
        return flips

    def counts(self) -> Counts:
        self._parts = [Counts.join(self._parts).merged()]
        return self._parts[0]

    def _add(self, part: Counts) -> None:
        self._parts.append(part)
        # Merging whenever the rows have doubled keeps time and memory in proportion to the result.
        if sum(len(new.counts) for new in self._parts[1:]) > max(len(self._parts[0].counts), _BLOCK_CELLS):
            self.counts()
