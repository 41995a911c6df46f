import numpy as np
import pytest
from support import outside_data

from nstar.errors import InputError
from nstar.ising import bin_spikes, single_flips


def test_spikes_become_single_flips():
    raster = bin_spikes([0.001, 0.025, 0.03, 0.06, 0.079], [0, 0, 1, 2, 2], width=0.02)
    assert raster.tolist() == [[1, -1, -1], [1, 1, -1], [-1, -1, -1], [-1, -1, 1]]
    flips = single_flips(raster)
    assert flips.nodes.tolist() == [1, 2]
    assert flips.before.tolist() == [[1, -1, -1], [-1, -1, -1]]
    with pytest.warns(UserWarning, match="every sample is a flip"):
        assert flips.counts().total == 2


def test_a_real_recording_gives_its_known_counts():
    ticks, cells = np.loadtxt(outside_data("dynamics/neural/checkerboard20_spikes.csv"), delimiter=",", skiprows=1).T
    raster = bin_spikes(ticks, cells, 200, bins=30_000)
    assert (raster > 0).sum() == 10_941
    assert len(single_flips(raster).nodes) == 9227
    assert (bin_spikes(ticks / 10_000, cells, 0.02, bins=30_000) == raster).all()


@pytest.mark.parametrize("arguments", [([-1], [0], 1), ([1], [0.5], 1), ([1], [0], 0), ([], [], 1), ([1e12], [0], 1)])
def test_bad_spikes_are_refused(arguments):
    with pytest.raises(InputError):
        bin_spikes(*arguments)
