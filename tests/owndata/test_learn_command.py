import re
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from support import outside_data, reference

from nstar.ising import Model, learn_network, sample

CASES = Path(__file__).parent / "cases"


def weights(record, scale="J"):
    return {edge["a"] + edge["b"]: edge[scale] for edge in record["edges"]}


def assert_chain(record, expected):
    assert [weights(record)[pair] for pair in ("AB", "BC", "CD")] == pytest.approx(expected, abs=1e-3)


@reference("owndata", "ebic")
def test_real_data_give_the_network_of_isingfit(run, entry):
    found = run.record(
        "learn", outside_data(f"own-data/{entry['file']}"), "--ignore", entry["ignore"], "--drop-incomplete"
    )
    assert found["rows_used"] == entry["rows_used"]
    assert weights(found, "weight01") == pytest.approx({a + b: w for a, b, w in entry["edges"]}, abs=entry["tolerance"])
    assert found["thresholds01"] == pytest.approx(entry["thresholds"], abs=entry["tolerance"])


def test_with_no_complete_row_the_columns_to_blame_are_named(run):
    path = outside_data("own-data/data/senate_109.csv")
    assert re.search("NJ._D.*NJ._D.*--ignore", run.refusal("learn", path, "--ignore", "session", "--drop-incomplete"))


@pytest.mark.parametrize(
    ("file", "up"),
    [("zero_one", "1"), ("plus_minus", "1"), ("one_two", "2"), ("yes_no", "yes"), ("true_false", "TRUE")],
)
def test_every_coding_gives_one_result(run, file, up):
    path = CASES / f"coding/{file}.csv"
    found, plain = run.record("learn", path), run.record("learn", path, "--method", "plain")
    assert found["edges"] == run.record("learn", CASES / "coding/zero_one.csv")["edges"]
    assert weights(found, "weight01") == pytest.approx({"AB": 1.901, "BC": -1.233, "CD": 2.194}, abs=0.01)
    assert_chain(plain, [0.5109, -0.3417, 0.6127])
    assert list(plain["fields"].values()) == pytest.approx([-0.2670, 0.1620, -0.0334, -0.2493, 0.0940], abs=1e-3)
    assert found["thresholds01"]["A"] == pytest.approx(2 * found["fields"]["A"] - 2 * weights(found)["AB"])
    assert re.search(f"Read as \\+1: {up}\\..*weight01 = 4 J", run.text("learn", path), re.DOTALL)


def test_constant_and_rare_columns_keep_their_places_and_change_nothing(run):
    path = CASES / "constant-and-rare/data.csv"
    found = run.record("learn", path)
    assert found["nodes"] == ["A", "never", "B", "C", "always", "D", "E", "once"]
    assert found["not_estimated"] == ["never", "always", "once"]
    (warning,) = found["warnings"]
    assert "never (+1 in 0 of 600), always (+1 in 600 of 600), once (+1 in 1 of 600)" in warning
    assert [np.sign(found["fields"][name]) for name in found["not_estimated"]] == [-1, 1, -1]
    assert weights(found) == pytest.approx(weights(run.record("learn", path, "--ignore", "never,always,once")))
    assert weights(found, "weight01") == pytest.approx({"AB": 1.265, "BC": -1.381, "CD": 2.548}, abs=0.01)
    assert_chain(run.record("learn", path, "--method", "plain"), [0.3612, -0.3874, 0.6875])
    for method in ("rise", "logrise", "rple", "ridge"):
        other = run.record("learn", path, "--method", method)
        assert other["not_estimated"] == found["not_estimated"]
        assert {edge[end] for edge in other["edges"] for end in "ab"} <= set("ABCDE")


def test_missing_cells_are_dropped_only_on_request(run):
    path = CASES / "missing/data.csv"
    assert "--drop-incomplete" in run.refusal("learn", path, "-o", "out")
    assert not Path("out").exists()
    found = run.record("learn", path, "--drop-incomplete")
    assert (found["rows_used"], found["rows_read"]) == (578, 700)
    assert weights(found, "weight01") == pytest.approx({"AB": 1.662, "BC": -1.641, "CD": 2.159, "AC": -0.239}, abs=0.01)
    assert_chain(run.record("learn", path, "--drop-incomplete", "--method", "plain"), [0.4263, -0.4272, 0.5857])


@pytest.mark.parametrize("method", ["ebic", "plain"])
def test_separation_is_named_and_marked(run, method):
    found = run.record("learn", CASES / "separation/data.csv", "--method", method)
    pairs = {("A", "copy_of_A"), ("E", "not_E"), ("D", "only_if_D")}
    assert set(re.findall(r"\((\w+), (\w+)\)", " ".join(found["warnings"]))) == pairs
    marked = {(edge["a"], edge["b"]) for edge in found["edges"] if edge["set_by_penalty"]}
    assert pairs <= marked and ("B", "C") not in marked
    assert "duplicate or reversed column hides other edges: drop copy_of_A, not_E" in found["warnings"][0]
    assert None not in [*weights(found).values(), *found["fields"].values()]
    assert found["converged"] == (method == "ebic")
    if method == "ebic":
        assert weights(found, "weight01")["Acopy_of_A"] == pytest.approx(14.7, abs=0.1)
        assert "AB" not in weights(found)


def test_a_method_with_no_optimum_names_the_cause(run):
    assert "(A, copy_of_A)" in run.refusal("learn", CASES / "separation/data.csv", "--method", "logrise")


def test_columns_that_are_not_binary_are_refused(run):
    stray, with_id, matrix = (CASES / f"not-binary/{name}.csv" for name in ("stray_code", "with_id", "weights_matrix"))
    assert "stray_code.csv, line 43 (row 42), column 'C': '9'" in run.refusal("learn", stray)
    assert run.record("learn", stray, "--missing", "9", "--drop-incomplete")["rows_used"] == 299
    assert "--ignore id" in run.refusal("learn", with_id)
    assert run.record("learn", with_id, "--ignore", "id")["nodes"] == list("ABCDE")
    assert "one row per observation" in run.refusal("learn", matrix)


def test_two_variables_have_a_closed_form(run):
    path = CASES / "two-variables/data.csv"
    plain = run.record("learn", path, "--method", "plain")
    assert weights(plain) == pytest.approx({"AB": 0.558398}, abs=1e-5)
    assert plain["fields"] == pytest.approx({"A": 0.067983, "B": -0.134749}, abs=1e-5)
    assert plain["thresholds01"] == pytest.approx({"A": np.log(30 / 80), "B": np.log(20 / 80)}, abs=1e-5)
    for method in ("ebic", "rise", "logrise", "rple", "ridge"):
        assert weights(run.record("learn", path, "--method", method))["AB"] > 0.3
    Path("counted.csv").write_text("n,A,B\n80,0,0\n20,0,1\n30,1,0\n70,1,1\n0,1,1\n")
    assert weights(run.record("learn", "counted.csv", "--counts", "n", "--method", "plain")) == pytest.approx(
        weights(plain)
    )


def test_names_stay_text_in_every_output_and_the_outputs_read_back(run):
    names = ["=1+1", "$x_$", "<b>", 'a,"b"', "-é"]
    pd.read_csv(CASES / "coding/zero_one.csv").set_axis(names, axis=1).to_csv("odd.csv", index=False)
    found = run.record("learn", "odd.csv", "--bootstrap", "40", "-o", "out")
    assert found["nodes"] == list(nx.read_graphml("out/network.graphml")) == names
    for table in Path("out").glob("*.csv"):
        cells = pd.read_csv(table, header=None, dtype=str).to_numpy().ravel()
        assert "'=1+1" in cells
        assert not {"=1+1", "-é"} & set(cells)
    assert "<b>" not in re.sub("<!--.*?-->", "", Path("out/network.svg").read_text())
    for couplings in ("edges", "matrix_J"):
        run.text(
            "sample", "--couplings", f"out/{couplings}.csv", "--fields", "out/nodes.csv", "-n", 50, "-o", couplings
        )
    assert Path("edges").read_text() == Path("matrix_J").read_text()
    run.text("sample", "--couplings", "out/edges.csv", "--trajectory", "-n", 2000, "-o", "run.csv")
    assert not re.search("(^|,)=", Path("run.csv").read_text(), re.MULTILINE)
    assert run.record("learn", "run.csv")["nodes"] == names[:4]


def test_an_empty_network_is_a_result(run):
    Path("none.csv").write_text("A,B\n" + "0,0\n0,1\n1,0\n1,1\n" * 25)
    assert re.search(r"^0 edges.*\|J\| = 0.21", run.text("learn", "none.csv", "-o", "out"), re.DOTALL)


@pytest.mark.parametrize("restarts", [[], ["--restart-every", "3", "--start", "random"]])
def test_a_trajectory_teaches_its_model(run, restarts):
    Path("model.csv").write_text("A,B,0.5\nB,C,-0.4\nC,D,0.6\n")
    run.text("sample", "--couplings", "model.csv", "--trajectory", "-n", 40_000, "-o", "run.csv", *restarts)
    found = run.record("learn", "run.csv", "--refit")
    assert (found["samples"], found["rows_used"]) == ("updates", 40_000)
    assert weights(found) == pytest.approx({"AB": 0.5, "BC": -0.4, "CD": 0.6}, abs=0.04)


def test_a_trajectory_with_a_jump_is_refused(run):
    Path("run.csv").write_text("updated,A,B\n(start),1,1\nA,-1,1\nA,1,-1\n")
    assert "line 4" in run.refusal("learn", "run.csv")


@pytest.mark.parametrize("header", ["cell,time\n", ""])
def test_spike_times_teach_what_their_raster_does(run, header):
    raster = sample(Model([[0, 0.5, 0], [0.5, 0, 0], [0, 0, 0]]), 600, rng=0)
    raster[[0, -1]] = 1
    np.save("raster.npy", raster)
    lines = [f"{(2, 7, 10)[cell]},{5000 + 0.02 * step:.2f}\n" for step, cell in np.argwhere(raster > 0)]
    Path("spikes.csv").write_text(header + "".join(lines))
    found = run.record("learn", "spikes.csv", "--spikes", 0.02)
    assert (found["nodes"], found["rows_used"]) == (["2", "7", "10"], 600)
    assert weights(found)["27"] == pytest.approx(weights(run.record("learn", "raster.npy"))["V1V2"])
    flips = run.record("learn", "spikes.csv", "--spikes", 0.02, "--flips", "--method", "rise")
    assert flips["rows_used"] == ((raster[1:] != raster[:-1]).sum(axis=1) == 1).sum()


def test_too_many_columns_are_refused_before_the_rows_are_read(run):
    Path("wide.csv").write_text(",".join(f"x{k}" for k in range(6000)) + "\n" + ("0," * 5999 + "1\n") * 70 + "ragged\n")
    assert "at most 5,000 nodes" in run.refusal("learn", "wide.csv")


def test_bootstrap_intervals_have_the_width_of_the_textbook_one():
    cells = [800, 200, 300, 700]
    spins = np.repeat([[-1, -1], [-1, 1], [1, -1], [1, 1]], cells, axis=0)
    one, two = (learn_network(spins, method="plain", resamples=600, rng=0, cores=cores) for cores in (1, 2))
    stderr = np.sqrt(np.sum(1 / np.array(cells))) / 4
    assert one.bootstrap.couplings[0] == pytest.approx(0.5584 + np.array([-1.96, 1.96]) * stderr, abs=0.4 * stderr)
    assert np.array_equal(one.bootstrap.couplings, two.bootstrap.couplings)
