"""The path statistics per node, the best path against scikit-image, and a whole test of an array."""

from collections.abc import Iterator

import numpy as np
from timing import cpu_seconds

from nstar.paths.decoding import best_path
from nstar.paths.detection import detect
from nstar.paths.glrt import largest_sum
from nstar.paths.layout import lattice, strip


def measure() -> Iterator[dict]:
    rng = np.random.default_rng(1)
    yield _pass(rng)
    array = rng.standard_normal((512, 512))
    yield _best_path(array)
    for null, noise in (("permute", array), ("shift", array + 0.3 * rng.standard_normal(512))):
        ours, found = cpu_seconds(lambda noise=noise: detect(noise, rng=0, cores=1), repeats=2)
        assert found.null == null and len(found.resampled) == 999
        yield _row(f"test of a 512 x 512 array with 999 resamples, null {null}", ours, limit=3)


def _pass(rng: np.random.Generator) -> dict:
    layout = lattice(1024, 1)
    field = rng.standard_normal(layout.size, np.float32)
    ours, found = cpu_seconds(lambda: largest_sum(layout, field), repeats=30)
    assert np.isclose(found, field[layout.nodes(best_path(layout, field))].sum(dtype=float), rtol=1e-5)
    return _row("GLRT pass over 1.57 million nodes (limit: 0.3 ns a node)", ours, limit=0.3e-9 * layout.size)


def _best_path(array: np.ndarray) -> dict:
    from skimage.graph import MCP

    def peer() -> np.ndarray:
        graph = MCP(array.max() - array, offsets=[(1, -1), (1, 0), (1, 1)])
        costs, _ = graph.find_costs([(0, column) for column in range(array.shape[1])])
        return np.array(graph.traceback((len(array) - 1, costs[-1].argmin())))[:, 1]

    ours, path = cpu_seconds(lambda: best_path(strip(*array.shape), array.ravel()))
    theirs, other = cpu_seconds(peer)
    assert np.array_equal(path, other)
    return _row("best path through a 512 x 512 array", ours, peer="scikit-image", theirs=theirs, goal=2)


def _row(work: str, ours: float, **rest: object) -> dict:
    return {"work": work, "ours": ours, "peer": None, "theirs": None, "goal": None, "limit": None} | rest
