import json
import os

import pandas as pd
import pytest

from nstar.cli.main import main
from nstar.ranking import consensus, noisy_tournament

HEADER = """# NUMBER ALTERNATIVES: 4
# ALTERNATIVE NAME 1: Ada
# ALTERNATIVE NAME 2: =Bo $x$
# ALTERNATIVE NAME 3: Cy: the third
# ALTERNATIVE NAME 4:
"""
ORDERS = "tea,milk,cola\ntea,milk,cola\nmilk,cola,tea\ncola,tea,milk\n"
RANKS = "cola,milk,tea\n3,2,1\n3,2,1\n2,1,3\n1,3,2\n"


@pytest.fixture
def run(tmp_path, capsys):
    def run(name, text, *flags):
        (tmp_path / name).write_text(text)
        status = main(["rank", str(tmp_path / name), *map(str, flags)])
        out, err = capsys.readouterr()
        assert not (status and out)
        return err if status == 2 else json.loads(out) if "--json" in flags else out

    return run


def test_preflib_with_ties_gaps_and_an_item_on_no_ballot(run):
    text = HEADER + "2: 3, {1,2}\n1:2,1\n"
    ignored, bottom = (run("a.toi", text, "--json", "--unranked", each) for each in ("ignore", "bottom"))
    assert ignored["order"] == bottom["order"] == ["Cy: the third", "=Bo $x$", "Ada", "4"]
    assert (ignored["score"], bottom["score"], bottom["certified"], bottom["beta"]) == (0, 2, True, None)
    summary = run("a.toi", text, "--unique")
    assert "4  (on no ballot)" in summary and "Unranked items: ignore" in summary and "Unique: no" in summary


@pytest.mark.parametrize(
    ("name", "line", "message"),
    [
        ("a.toi", "1: 1,2,1", "line 7: item 1 is repeated"),
        ("a.toi", "1: 1,{2,2}", "line 7: item 2 is repeated"),
        ("a.toi", "1: 1,5", "line 7: item 5 is unknown"),
        ("a.toi", "1: 0,1", "line 7: item 0 is unknown"),
        ("a.toi", "1: 1,{2,3", "line 7: '1: 1,{2,3' is no ballot"),
        ("a.toi", "1,2,3", "line 7: '1,2,3' is no ballot"),
        ("a.toi", "1: 1 2", "line 7: '1: 1 2' is no ballot"),
        ("a.toi", "-1: 1,2", "line 7: '-1: 1,2' is no ballot"),
        ("a.soc", "1: 1,2,3", "line 7 ranks 3 of the 4 items"),
        ("a.soi", "1: {1,2}", "line 7 has a tie"),
        ("a.soc", "# NUMBER VOTERS: 9", "line 7: the header counts 9 voters"),
    ],
)
def test_preflib_faults_name_their_line(run, name, line, message):
    assert message in run(name, f"{HEADER}1: 1,2,3,4\n{line}\n")


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (ORDERS, []),
        (RANKS, []),
        ("\ufeffDrinks poll\n\n" + ORDERS.replace(",", " ; "), []),
        ("Drinks poll,,\n" + RANKS, []),
        (ORDERS.replace("milk", "MILK", 1), []),
        ("1st,2nd,3rd\n" + ORDERS, []),
        ("rank_1,rank_2,rank_3\n" + ORDERS, []),
        ("third,first,second\ncola,tea,milk\ncola,tea,milk\ntea,milk,cola\nmilk,cola,tea\n", []),
        (RANKS + "NA,-,\n", []),
        ("x,y,z\n" + ORDERS, ["--header"]),
        (ORDERS.replace(",", " > "), ["--sep", ">"]),
        ("count,first,second,third\n2,tea,milk,cola\n1,milk,cola,tea\n1,cola,tea,milk\n", []),
        ("voter,cola,milk,tea\n1,3,2,1\n2,3,2,1\n3,2,1,3\n4,1,3,2\n", []),
        ("age,cola,milk,tea\n31,3,2,1\n52,3,2,1\n23,2,1,3\n44,1,3,2\n", ["--ignore", "age"]),
        ("item,j1,j2,j3,j4\ncola,3,3,2,1\nmilk,2,2,1,3\ntea,1,1,3,2\n", ["--transpose"]),
    ],
)
def test_tables_as_people_save_them(run, text, flags):
    found = run("a.csv", text, "--json", "--unique", *flags)
    assert (found["order"], found["score"], found["voters"], found["unique"]) == (["tea", "milk", "cola"], 4, 4, True)


def test_ties_and_gaps_in_both_layouts(run):
    for text in ("a = b,c\nb,a\nc,a\nb,c\n", "a,b,c\n1,1,3\n2,1,\n2,NA,1\n,1,2\n"):
        found = run("a.csv", text, "--json")
        assert (found["order"][0], found["score"], found["beta"]) == ("b", 1, None)


def test_numbers_alone_need_a_layout(run):
    text = "2,3,1\n2,3,1\n"
    assert "--layout orders" in run("a.csv", text)
    assert run("a.csv", text, "--json", "--layout", "orders")["order"] == ["2", "3", "1"]
    assert run("a.csv", text, "--json", "--layout", "ranks")["order"] == ["3", "1", "2"]
    assert "--no-header" in run("a.csv", "1,2,3\n" + text, "--layout", "ranks")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ORDERS + "\ntea,cola,Tea\n", "line 6: item 'tea' is repeated"),
        (RANKS + "1,x,2\n", "line 6, column 'milk': 'x' is no rank"),
        (RANKS + "1,2,3,4\n", "line 6 has a cell in a column that the header does not name"),
        ("x,y,z\n" + ORDERS, "--header"),
        ("ann,tea,milk\nbob,milk,tea\ncy,tea,milk\n", "--ignore 1"),
        ("5,tea,milk\n5,milk,tea\n2,tea,milk\n", "labels or counts"),
        ("voter,item,rank\n1,tea,1\n1,milk,2\n2,milk,1\n2,tea,2\n", "for each voter and item"),
        ("item,j1,j2\ncola,3,3\nmilk,2,2\ntea,1,1\n", "--transpose"),
        (",j1,j2,j3\ncola,3,3,2\nmilk,2,2,1\ntea,1,1,3\n", "--transpose"),
        ("a > b\nb > a\n", "--sep '>'"),
        ("1st,2nd,remarks\ntea,milk,ok\nmilk,tea,\n", "'remarks' names no place"),
        ("first,second\n", "no ballots"),
        ("", "empty"),
    ],
)
def test_doubtful_tables_are_refused(run, text, message):
    assert message in run("a.csv", text)


def test_a_misspelt_item_is_pointed_out(run):
    (warning,) = run("a.csv", ORDERS + "tea,mlik,cola\n", "--json")["warnings"]
    assert "line 5" in warning and "'mlik'" in warning


def test_time_limit_is_reported(run):
    pairs = zip(*noisy_tournament(range(40), 0.45, 0).nonzero(), strict=True)
    text = "".join(f"1: {a + 1},{b + 1}\n" for a, b in pairs)
    found = run("a.soi", text, "--json", "--time-limit", 0)
    assert not found["certified"] and found["lower_bound"] < found["score"] and "not certified" in found["warnings"][0]
    assert "NOT certified" in run("a.soi", text, "--time-limit", 0)
    assert "negative" in run("a.soi", text, "--time-limit", -1)


def test_native_output_does_not_reach_the_record(tmp_path, capfd, monkeypatch):
    solver = consensus.rank
    monkeypatch.setattr(consensus, "rank", lambda *given, **named: os.write(1, b"noise") and solver(*given, **named))
    (tmp_path / "a.csv").write_text(ORDERS)
    assert main(["rank", str(tmp_path / "a.csv"), "--json"]) == 0
    assert json.loads(capfd.readouterr().out)["score"] == 4


def test_files_keep_names_as_text(run, tmp_path):
    run("a.toi", HEADER + "2: 3, {1,2}\n1:2,1\n", "-o", tmp_path / "out")
    assert {path.name for path in (tmp_path / "out").iterdir()} == {
        "order.csv",
        "order.png",
        "order.pdf",
        "order.svg",
        "rank.json",
    }
    table = pd.read_csv(tmp_path / "out/order.csv")
    assert table.loc[1].tolist() == [2, "'=Bo $x$", 3, 2.0, 1.0, 2.5]
