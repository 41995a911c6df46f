import json

import numpy as np
import pandas as pd
import pytest

from nstar.cli.main import main
from nstar.mcmc.diagnostics import diagnose

DRAWS = pd.DataFrame(np.random.default_rng(0).normal(size=(1000, 3)).round(4), columns=["a", "b", "c"])


@pytest.fixture
def run(tmp_path, capsys):
    def run(table, *flags):
        path = tmp_path / "chains.csv"
        path.write_text(table if isinstance(table, str) else table.to_csv(index=False))
        status = main(["diagnose", str(path), *map(str, flags)])
        return status, *capsys.readouterr()

    return run


def test_the_record_is_the_librarys_answer(run):
    record = json.loads(run(DRAWS, "--json", "--burn-in", 100, "--accuracy", 0.02)[1])
    found = diagnose(DRAWS[100:].T)
    for key in ("rhat", "ess_bulk", "ess_tail", "geweke_z"):
        assert record[key] == pytest.approx(getattr(found, key))
    assert [length["minimum"] for length in record["raftery_lewis"]] == [235] * 3


def test_an_output_never_replaces_the_input(run, tmp_path):
    status, _, err = run(DRAWS, "-o", tmp_path)
    assert status == 2 and "chains.csv is an input" in err
    assert [file.name for file in tmp_path.iterdir()] == ["chains.csv"]
    assert pd.read_csv(tmp_path / "chains.csv").equals(DRAWS)


def test_good_chains_are_not_called_converged(run):
    status, out, err = run(DRAWS)
    assert status == 0
    assert "No problem detected by Gelman-Rubin, rank R-hat, ESS, Geweke." in out
    assert "converged" not in out.lower()
    assert "needs 3746 draws" in err


def test_chains_that_disagree(run):
    assert "Problem detected:\n- Gelman-Rubin" in run(DRAWS.assign(c=DRAWS.c + 3))[1]


@pytest.mark.parametrize("table", [DRAWS.assign(b=2.5), DRAWS[:20], DRAWS[:1]])
def test_constant_or_short_chains_are_undefined(run, table, tmp_path):
    status, out, _ = run(table, "--json")
    record = json.loads(out)
    assert (status, record["verdict"]) == (0, "undefined")
    assert [record["rhat"], record["ess_bulk"], record["geweke_z"][1], record["raftery_lewis"][1]] == [None] * 4
    assert record["warnings"]
    assert "Undefined:" in run(table)[1]


@pytest.mark.parametrize(
    "text",
    [
        DRAWS.to_csv(),
        DRAWS.to_csv(index=False, header=False),
        DRAWS.to_csv(index=False, sep=";", decimal=","),
        DRAWS.set_axis(range(10, 10010, 10)).to_csv(index_label="Iteration"),
    ],
    ids=["row labels", "no header", "decimal commas", "iterations"],
)
def test_other_forms_of_a_file_give_the_same_numbers(run, text):
    assert json.loads(run(text, "--json")[1])["geweke_z"] == pytest.approx(diagnose(DRAWS.T).geweke_z)


@pytest.mark.parametrize(
    ("table", "flags", "message"),
    [
        (DRAWS.assign(b=DRAWS.b[:700]), [], "column 'b': the chain ends after 700 of 1000 draws"),
        (DRAWS.assign(b=DRAWS.b.drop(4)), [], "line 6 (row 5), column 'b': a draw is missing"),
        (DRAWS.assign(b=np.inf), [], "not a finite number"),
        (DRAWS.assign(Chain=np.arange(1000) // 250), [], "give each chain a column of its own"),
        ("", [], "empty"),
        (DRAWS, ["--burn-in", 1000], "lower --burn-in"),
        (DRAWS, ["--quantile", 1], "quantile must lie between"),
    ],
)
def test_bad_input_gets_one_message_and_no_output(run, tmp_path, table, flags, message):
    status, out, err = run(table, *flags, "-o", tmp_path / "out")
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert message in err
    assert not (tmp_path / "out").exists()


def test_names_stay_text_in_the_files(run, tmp_path):
    assert run(DRAWS.set_axis(["=1+1", r"$\bad{$", "_c"], axis=1), "-o", tmp_path / "out")[0] == 0
    written = {path.name for path in (tmp_path / "out").iterdir()}
    assert written == {"chains.csv", "diagnose.json", "traces.png", "traces.pdf", "traces.svg"}
    assert list(pd.read_csv(tmp_path / "out/chains.csv").chain) == ["'=1+1", r"$\bad{$", "_c"]
