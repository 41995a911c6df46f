"""Rejection-free dynamics: jump straight to the next flip, and count the idle updates in bulk.

Both kernels have exactly the law of the step-by-step chain. Waits have no memory, so one that
overruns the last step is cut there.
"""

import numpy as np

from nstar.bits import next_uniform
from nstar.ising.model import SWEEP, fill_flip_chances
from nstar.jit import inline, kernel

# The hazard of a certain flip: exp(-40) is below the resolution of a uniform draw.
_CERTAIN = 40.0


@kernel
def cumulative_hazards(chances: np.ndarray, rule: int) -> np.ndarray:
    """Per state, running sums over nodes from 0, then the hazard of one step.

    A sweep sums -ln(1 - f_u); a uniform choice of node sums the flip chances f_u themselves.
    """
    states, size = chances.shape
    hazards = np.zeros((states, size + 2))
    for state in range(states):
        for node in range(size):
            chance = chances[state, node]
            step = min(-np.log1p(-chance), _CERTAIN) if rule == SWEEP else chance
            hazards[state, node + 1] = hazards[state, node] + step
        if rule != SWEEP:
            hazards[state, size + 1] = min(-np.log1p(-hazards[state, size] / size), _CERTAIN)
    return hazards


@inline
def next_flip(
    hazards: np.ndarray, state: int, rule: int, position: int, limit: int, stream: np.uint64
) -> tuple[np.uint64, int, int]:
    """The advanced stream, the idle updates before the next flip (`limit` at most) and its node."""
    size = hazards.shape[1] - 2
    stream, uniform = next_uniform(stream)
    exposure = -np.log(uniform)
    if rule == SWEEP:
        exposure += hazards[state, position]
        sweeps = np.floor(exposure / hazards[state, size])
        level = exposure - sweeps * hazards[state, size]
        wait = sweeps * size - position
    else:
        stream, uniform = next_uniform(stream)
        level = uniform * hazards[state, size]
        wait = np.floor(exposure / hazards[state, size + 1])
    node = 0
    for other in range(1, size):
        node += hazards[state, other] <= level
    if rule == SWEEP:
        wait += node
    return stream, int(min(wait, float(limit))), node


@inline
def add_swept(table: np.ndarray, row: int, position: int, updates: int) -> None:
    """Count `updates` idle updates of consecutive nodes from `position` on."""
    size = table.shape[1]
    sweeps, rest = updates // size, updates % size
    for node in range(size):
        table[row, node] += sweeps + ((position <= node) & (node < position + rest)) + (node < position + rest - size)


@kernel
def add_scattered(counts: np.ndarray, chances: np.ndarray, updates: int, rng: np.random.Generator) -> None:
    """Split idle updates over uniformly chosen nodes, in proportion to their chance of staying."""
    size = len(chances)
    if updates < 4 * size:
        while updates:
            position = rng.random() * size
            node = int(position)
            if position - node >= chances[node]:
                counts[node] += 1
                updates -= 1
        return
    for node in range(size):
        remaining = 0.0
        for other in range(node, size):
            remaining += 1.0 - chances[other]
        if updates and remaining > 0:
            share = rng.binomial(updates, min(1.0, (1.0 - chances[node]) / remaining))
            counts[node] += share
            updates -= share


@kernel
def skip(
    adjacency: tuple,
    spins: np.ndarray,
    rule: int,
    position: int,
    steps: int,
    max_flips: int,
    stream: np.uint64,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Advance `spins` by `steps` updates or `max_flips` flips: the states passed, and their counts."""
    size = len(spins)
    visited, table = np.empty((max_flips + 1, size), np.int8), np.zeros((max_flips + 1, size), np.int64)
    chances, row = np.empty((1, size)), 0
    visited[0] = spins
    while steps and row < max_flips:
        fill_flip_chances(adjacency, spins, rule, chances[0])
        stream, idle, node = next_flip(cumulative_hazards(chances, rule), 0, rule, position, steps, stream)
        if rule == SWEEP:
            add_swept(table, row, position, idle)
        else:
            add_scattered(table[row], chances[0], idle, rng)
        steps -= idle
        if steps:
            spins[node] *= -1
            row, steps, position = row + 1, steps - 1, (node + 1) % size
            visited[row], table[row, node] = spins, 1
    return visited[: row + 1], table[: row + 1]
