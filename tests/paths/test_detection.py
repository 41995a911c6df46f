"""`nstar path` and `detect`."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from scipy.stats import binomtest
from support import assert_follows

from nstar.cli.main import main
from nstar.errors import InputError
from nstar.paths.detection import detect
from nstar.paths.layout import lattice
from nstar.paths.resampling import column_shifts, row_permutations

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

NOISES = {
    "normal": lambda rng, shape: rng.standard_normal(shape),
    "student": lambda rng, shape: rng.standard_t(3, shape),
    "exponential": lambda rng, shape: rng.exponential(size=shape),
    "serial": lambda rng, shape: lfilter([1], [1, -0.3], rng.standard_normal((shape[0] + 20, shape[1])), axis=0)[20:],
    "offsets": lambda rng, shape: rng.standard_normal(shape) + rng.normal(0, 0.3, shape[1]),
}


def planted(mu=3.0, shape=(60, 40), noise="normal"):
    rng = np.random.default_rng(1)
    path = np.clip(shape[1] // 2 + rng.integers(-1, 2, shape[0]).cumsum(), 0, shape[1] - 1)
    array = NOISES[noise](rng, shape)
    array[np.arange(shape[0]), path] += mu
    return array, path


def run(capsys, *arguments):
    status = main(["path", *map(str, arguments)])
    out, err = capsys.readouterr()
    return status, json.loads(out) if "--json" in arguments and not status else out, err


@pytest.mark.parametrize("noise", NOISES)
def test_the_default_holds_its_level(noise):
    rng, values = np.random.default_rng(1), []
    for _ in range(100):
        try:
            values.append(detect(NOISES[noise](rng, (48, 48)), resamples=19, rng=rng, cores=1).p_value)
        except InputError:
            continue
    assert len(values) >= 95
    for level in (0.05, 0.5):
        assert binomtest(int((np.array(values) <= level).sum()), len(values), level).pvalue > 1e-3


@pytest.mark.parametrize(("noise", "null"), [("normal", "permute"), ("serial", "shift"), ("offsets", "shift")])
def test_a_strong_path_is_found_under_the_right_null(noise, null):
    array, path = planted(noise=noise)
    found = detect(array, resamples=99, rng=0)
    assert (found.p_value, found.null) == (0.01, null)
    assert (found.path == path).mean() > 0.85


def test_a_vertical_path_is_not_taken_for_an_offset():
    array = NOISES["normal"](np.random.default_rng(1), (200, 30))
    array[:, 7] += 2
    assert detect(array, resamples=99, rng=0).p_value == 0.01


def test_noise_that_no_null_covers_is_refused():
    noise = NOISES["normal"](np.random.default_rng(1), (65, 65))
    streaks = noise[1:, 1:] + 0.5 * noise[:-1, :-1]
    with pytest.raises(InputError, match=r"diagonals.*--null"):
        detect(streaks, rng=0)
    with pytest.warns(UserWarning, match="may be too small"):
        detect(streaks, null="permute", resamples=9, rng=0)


def test_columns_too_short_for_their_memory_are_refused():
    noise = lfilter([1], [1, -0.9], np.random.default_rng(1).standard_normal((1000, 30)), axis=0)
    with pytest.raises(InputError, match=r"too strong for 48 rows.*--null shift"):
        detect(noise[-48:], rng=0)
    assert detect(noise, resamples=9, rng=0).null == "shift"


def test_resamples_are_uniform_and_leave_missing_cells():
    rng, array = np.random.default_rng(1), np.array([[1, np.nan, 2, 3], [4, 5, 6, np.nan], [7, 8, np.nan, 9]])
    for resampler, axis, outcomes in ((row_permutations, 1, 6**3), (column_shifts, 0, 3 * 2**3)):
        resample = resampler(array)
        draws = np.array([resample(rng) for _ in range(5000)])
        assert not draws[:, np.isnan(array)].any()
        assert (np.sort(draws, axis + 1) == np.sort(np.nan_to_num(array), axis)).all()
        assert_follows(np.unique(draws, axis=0, return_counts=True)[1], np.full(outcomes, 1 / outcomes))


@pytest.mark.parametrize("standardise", ["none", "robust", "rank"])
def test_units_sign_and_cores_do_not_matter(standardise):
    array, options = planted(0.9)[0], {"standardise": standardise, "resamples": 99, "rng": 0}
    plain, moved = detect(array, cores=1, **options), detect(1e9 - 3 * array, sign="low", cores=2, **options)
    assert (plain.p_value, plain.path.tolist()) == (moved.p_value, moved.path.tolist())


@pytest.mark.parametrize("statistic", ["glrt", "bayes", "was", "quadratic", "p2", "p3"])
def test_the_lattice_layout(statistic):
    layout = lattice(36, 0.25)
    array = layout.unpack(np.random.default_rng(1).standard_normal(layout.size), np.nan)
    options = {"layout": "lattice", "statistic": statistic, "mu": 2, "null": "gaussian", "resamples": 99, "rng": 0}
    assert detect(array, **options).p_value > 0.01
    array[np.arange(36), 4 + np.arange(36) // 2] += 5
    assert detect(array, **options).p_value == 0.01


def test_npy_and_csv_agree_and_files_are_written(tmp_path, capsys):
    array, _ = planted()
    array[3, 5] = np.nan
    np.save(tmp_path / "a.npy", array)
    pd.DataFrame(array.T).to_csv(tmp_path / "a.csv", sep=";")
    _, first, _ = run(capsys, tmp_path / "a.npy", "--json", "--resamples", 99)
    _, second, _ = run(
        capsys, tmp_path / "a.csv", "--json", "--resamples", 99, "--transpose", "--mu", 2, "-o", tmp_path
    )
    assert [first[key] for key in ("statistic", "p_value", "path")] == [
        second[key] for key in ("statistic", "p_value", "path")
    ]
    assert pd.read_csv(tmp_path / "path.csv").row.tolist() == first["path"]
    assert np.load(tmp_path / "posterior.npy").sum(axis=0) == pytest.approx(1)
    assert (tmp_path / "path.png").stat().st_size > 10_000


def test_axes_in_a_table_are_not_data(tmp_path, capsys):
    array, path = planted(9)
    framed = pd.DataFrame(array, index=0.5 * np.arange(60), columns=100 + 2.5 * np.arange(40))
    for name, labels in (("both", {"index_label": "0"}), ("times", {"header": False}), ("bins", {"index": False})):
        framed.to_csv(tmp_path / f"{name}.csv", **labels)
        _, record, err = run(capsys, tmp_path / f"{name}.csv", "--json", "--resamples", 9)
        assert record["path"] == path.tolist() and "like an axis" in err


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("", [], "empty|no rows"),
        ("1.5,2,3\n4,5\n6,7,8\n", [], "line 2 has 2 cells"),
        ("1.5,2\ninf,4\n", [], "line 2.*not a finite number"),
        ("7,7\n7,7\n", ["--standardise", "none"], "constant"),
        ("1.5,2,3\n", [], "at least 2 rows"),
        ("0,0,0\n0,0,1\n", [], "--standardise rank"),
        ("1.5,2\n3,4\n", ["--statistic", "bayes"], "--mu"),
        ("1.5,2\n3,4\n", ["--start", "2"], "from 0 to 1"),
        ("1.5,2\n3,4\n", ["--layout", "lattice"], "one cell more"),
        ("1.5,2\n3,4\n", ["--resamples", "1e13"], "over an hour"),
    ],
)
def test_bad_input_gets_one_clear_error(tmp_path, capsys, text, flags, message):
    (tmp_path / "bad.csv").write_text(text)
    status, out, err = run(capsys, tmp_path / "bad.csv", *flags, "-o", tmp_path / "out")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "bad.csv" in err and pd.Series([err]).str.contains(message).all()
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("array", [[], [[1, 2], [3]], [[1, np.inf], [2, 3]], np.ones((3, 3)), np.eye(3) * 1j])
def test_the_library_refuses_bad_arrays(array):
    with pytest.raises(InputError):
        detect(array)
