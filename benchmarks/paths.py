"""The path statistics per node, the best path against scikit-image, and a whole test of an array."""

import numpy as np
from timing import Speed, cpu_seconds

from nstar.paths import detect
from nstar.paths.decoding import best_path
from nstar.paths.glrt import largest_sum
from nstar.paths.layout import lattice, strip


def measure():
    rng = np.random.default_rng(1)
    yield glrt_pass(rng)
    array = rng.standard_normal((512, 512))
    yield beside_scikit_image(array)
    for null, noise in (("permute", array), ("shift", array + 0.3 * rng.standard_normal(512))):
        ours, found = cpu_seconds(lambda noise=noise: detect(noise, rng=0, cores=1), repeats=2)
        assert found.null == null and len(found.resampled) == 999
        yield Speed(f"test of a 512 x 512 array with 999 resamples, null {null}", ours, limit=3)


def glrt_pass(rng):
    layout = lattice(1024, 1)
    field = rng.standard_normal(layout.size, np.float32)
    ours, found = cpu_seconds(lambda: largest_sum(layout, field), repeats=30)
    assert np.isclose(found, field[layout.nodes(best_path(layout, field))].sum(dtype=float), rtol=1e-5)
    return Speed("GLRT pass over 1.57 million nodes (limit: 0.3 ns a node)", ours, limit=0.3e-9 * layout.size)


def beside_scikit_image(array):
    from skimage.graph import MCP

    def peer():
        graph = MCP(array.max() - array, offsets=[(1, -1), (1, 0), (1, 1)])
        costs, _ = graph.find_costs([(0, column) for column in range(array.shape[1])])
        return np.array(graph.traceback((len(array) - 1, costs[-1].argmin())))[:, 1]

    ours, path = cpu_seconds(lambda: best_path(strip(*array.shape), array.ravel()))
    theirs, other = cpu_seconds(peer)
    assert np.array_equal(path, other)
    return Speed("best path through a 512 x 512 array", ours, "scikit-image", theirs, goal=2)
