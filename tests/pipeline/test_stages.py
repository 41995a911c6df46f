import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat
from support import reproduce

from nstar.columns import RESULT_COLUMNS
from nstar.errors import InputError
from nstar.measure.mean import mean
from nstar.pipeline.claims import lower_bounds_hold
from nstar.pipeline.fetch import fetch
from nstar.pipeline.sample import sample
from nstar.pipeline.test import measured_rows
from nstar.pipeline.trials import Draws, Setup, Trials, load
from nstar.studies.dynamics.neurons import read_pairs

POINT = {
    "graph": "lattice_ferro",
    "regime": "T",
    "sampler": "glauber",
    "alpha": 0.4,
    "beta": 0.5,
    "criterion": "with_fields",
}
SPEC = {
    "study": "nstar.studies.dynamics.recovery",
    "point": POINT,
    "sizes": [5, 20_000, 200_000],
    "target": {"level": 0.5},
    "searched": False,
    "replicates": 4,
}


def test_draws_are_nested_and_the_same_whether_kept_or_made_again(tmp_path):
    sample(SPEC | {"keep_mb": 16}, [], [tmp_path / "kept"])
    kept, fresh = load(tmp_path / "kept"), Draws(Setup(**SPEC))
    assert len(kept.kept) == 12
    (_, small), (_, large) = kept.trials(2, [1, 2])
    [(_, again)] = fresh.trials(2, [2])
    assert (large.data.counts == again.data.counts).all() and (large.data.states == again.data.states).all()
    cells = [
        dict(zip(zip(map(bytes, t.data.states), t.data.nodes, strict=True), t.data.counts, strict=True))
        for t in (small, large)
    ]
    assert all(cells[1][cell] >= count for cell, count in cells[0].items())


def test_a_method_that_raises_is_a_counted_failure():
    setup = Setup(**SPEC)
    method = {"module": "nstar.studies.dynamics.nodewise", "options": {"loss": "rise", "c": 0.1}}
    first, *_, n_star = measured_rows(setup, Trials(Draws(setup), method).outcomes(4, range(3)))
    assert (first["value"], first["errors"], n_star["errors"]) == (0, 4, 4)
    assert "cannot be fitted" in n_star["reason"]


@pytest.mark.parametrize(
    ("measured", "verdict"),
    [
        ({"value": 95, "high": 105}, "holds"),
        ({"value": 70, "high": 75}, "differs"),
        ({"value": np.nan, "high": 50}, "differs"),
        ({"value": np.nan, "high": np.inf}, "holds"),
        ({"value": 99.9, "side": "exact"}, "differs"),
    ],
)
def test_a_planted_violation_of_a_lower_bound_is_caught(measured, verdict):
    common = {"experiment": "e", "point": 0, "quantity": "n_star"}
    rows = [
        common | {"method": "ours", "c": 0.1, "side": "measured"} | measured,
        common | {"method": "bound", "side": "lower", "value": 100},
        common | {"method": "bound", "side": "lower", "value": 1000, "point": 1},
    ]
    table = pd.DataFrame(rows).reindex(columns=["experiment", "point", "method", "c", *RESULT_COLUMNS])
    [claim] = lower_bounds_hold("area", [table])
    assert claim.verdict == verdict


@pytest.mark.parametrize(("least", "verdict"), [(1e-3, "holds"), (0.05, "differs")])
def test_trials_without_an_error_refute_only_a_bound_that_they_could_have_shown(least, verdict):
    common = {"experiment": "e", "point": 0, "quantity": "risk_sum"}
    rows = [
        common | {"method": "ours", "side": "measured"} | mean(np.zeros(500))._asdict(),
        common | {"method": "bound", "side": "lower", "value": least},
    ]
    table = pd.DataFrame(rows).reindex(columns=["experiment", "point", "method", *RESULT_COLUMNS])
    assert lower_bounds_hold("area", [table])[0].verdict == verdict


@pytest.fixture
def served(tmp_path):
    """A small recording in the authors' layout, on a server of our own."""
    rng = np.random.default_rng(0)
    rows = np.column_stack([rng.integers(1, 6, 900), rng.choice([-1, 1], (900, 10))])
    savemat(tmp_path / "cells.mat", {"samples_pairs_T": rows})
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        checksum = hashlib.sha256((tmp_path / "cells.mat").read_bytes()).hexdigest()
        yield {"url": f"http://127.0.0.1:{server.server_port}/cells.mat", "sha256": checksum}
        server.shutdown()


def test_a_recording_is_downloaded_on_request(tmp_path, served):
    run = reproduce(tmp_path, {"experiments": ["dynamics"], "data": {"retina": served}}, "dynamics-neurons")
    assert run.returncode == 0, run.stderr
    table = pd.read_csv(tmp_path / "results/quick/tables/dynamics-neurons.csv")
    assert set(table.recording.dropna()) == {"Recording of 5 cells, 900 samples"}


def test_a_download_with_the_wrong_checksum_leaves_nothing(tmp_path, served):
    with pytest.raises(InputError, match="SHA256"):
        fetch(served | {"sha256": "0" * 64}, [], [tmp_path / "downloads/cells.mat"])
    assert not list((tmp_path / "downloads").iterdir())


def test_a_file_that_is_no_recording_is_named(tmp_path):
    (tmp_path / "notes.mat").write_text("tick,cell\n1,2\n")
    with pytest.raises(InputError, match=r"notes\.mat: expected a MATLAB file"):
        read_pairs(tmp_path / "notes.mat")
