from pathlib import Path

import pandas as pd
import pytest
from support import outside_data

from nstar.cli.main import main
from nstar.errors import InputError
from nstar.ising.change import comparison
from nstar.ising.learning import METHODS

CASES = Path(__file__).parent / "cases"
FEW = ("--permutations", 39)


def files(case, *names):
    return [CASES / case / f"{name}.csv" for name in names or ("group1", "group2")]


def near(p):
    """Quoted p-values vary this much with the seed."""
    return pytest.approx(p, abs=0.05)


def flagged(record):
    return [(edge["a"], edge["b"]) for edge in record["edges"] if edge["p_adjusted"] <= 0.05]


@pytest.mark.parametrize("method", METHODS)
def test_columns_are_matched_by_name_under_every_method(run, method):
    record = run.record("compare", *files("column-order"), "--method", method, *FEW)
    assert (record["statistic"], record["p_value"], record["global_strength"]["p"]) == (0, 1, 1)
    assert {(edge["J1"] - edge["J2"], edge["p"], edge["p_adjusted"]) for edge in record["edges"]} == {(0, 1, 1)}
    assert max(edge["J1"] for edge in record["edges"]) > 0.3


def test_other_columns_are_refused_by_name(run):
    message = run.refusal("compare", *files("column-order", "group1", "group2_renamed"), "-o", "out")
    assert "'E'" in message and "'F'" in message and not Path("out").exists()


def test_a_rare_column_is_left_out_once(run):
    record = run.record("compare", *files("rare-in-permutations"), "--method", "plain")
    assert (record["statistic"], record["p_value"]) == (pytest.approx(0.1643, abs=1e-4), near(0.74))
    assert record["not_compared"] == ["rare"] and "rare (+1 in 2 and 1 rows)" in record["warnings"][0]


def test_unequal_groups_keep_their_sizes(run):
    record = run.record("compare", *files("unequal-groups"), "--method", "plain")
    assert (record["statistic"], record["p_value"]) == (pytest.approx(0.3526, abs=1e-4), near(0.20))
    assert record["sizes"] == [100, 3000] and record["global_strength"]["p"] == near(0.57)
    assert min(edge["p"] for edge in record["edges"]) == pytest.approx(0.04, abs=0.02) and not flagged(record)
    assert "smaller group limits the power" in record["warnings"][0]
    assert "does not show that the networks are equal" in run.text("compare", *files("unequal-groups"), *FEW)


def test_a_changed_sign_is_found_on_its_edge_alone(run):
    record = run.record("compare", *files("p-values"), "--method", "plain")
    assert (record["statistic"], record["p_value"]) == (pytest.approx(0.9406, abs=1e-4), 0.001)
    assert flagged(record) == [("A", "B")] and record["global_strength"]["p"] == near(0.82)


def test_raw_p_values_depend_on_neither_the_edges_tested_nor_the_cores(run):
    def raw(*options):
        record = run.record("compare", *files("p-values"), "-B", 99, *options)
        return {(edge["a"], edge["b"]): edge["p"] for edge in record["edges"]}

    every = raw("--cores", 1)
    assert raw("--cores", 3) == every != raw("--seed", 1)
    assert raw("--edges", "b", "A", "--edges", "C,E") == {pair: every[pair] for pair in [("A", "B"), ("C", "E")]}


def test_too_few_permutations_for_holm_are_named_before_any_is_run(capsys, monkeypatch):
    def stop(*_):
        raise InputError("the permutations began")

    monkeypatch.setattr(comparison, "spread_draws", stop)
    main(["compare", *map(str, files("p-values")), "-B", "99", "--correction", "holm"])
    warning, error = capsys.readouterr().err.splitlines()
    assert "below 0.1" in warning and "199" in warning and "began" in error


@pytest.mark.parametrize("method", ["ridge", "ebic"])
def test_empty_networks_tie(run, method):
    record = run.record("compare", *files("p-values", "independent", "independent"), "--method", method, *FEW)
    assert (record["statistic"], record["p_value"]) == (0, 1)
    assert max(abs(edge["J1"]) for edge in record["edges"]) < 1e-9


def test_pairs_are_matched_by_id(run):
    both = *files("paired", "before", "after"), "--method", "plain"
    record = run.record("compare", *both, "--paired", "--id", "id")
    assert record["nodes"] == list("ABCDE")
    assert (record["statistic"], record["p_value"]) == (pytest.approx(0.1223, abs=1e-4), near(0.36))
    assert run.record("compare", *both, "--ignore", "id")["p_value"] == near(0.92)


def test_people_without_a_partner_are_refused_or_dropped_aloud(run):
    short = *files("paired", "before", "after_short"), *FEW
    assert "lacks id 298, 299, 300" in run.refusal("compare", *short, "--id", "id")
    assert "--id" in run.refusal("compare", *short, "--paired", "--ignore", "id")
    record = run.record("compare", *short, "--id", "id", "--drop-incomplete")
    assert record["sizes"] == [297, 297] and "298, 299, 300" in record["warnings"][0]


def test_every_layout_of_pairs_gives_one_result(run):
    before, after = (pd.read_csv(file, dtype=str).set_index("id") for file in files("paired", "before", "after"))
    before.loc["5", "A"] = after.loc["9", "C"] = ""
    before.to_csv("before.csv")
    after.to_csv("after.csv")
    after.loc[before.index].to_csv("in_order.csv")
    pd.concat([before.assign(time="pre"), after.assign(time="post")]).to_csv("long.csv")
    first, *others = (
        run.record("compare", *layout, "--drop-incomplete", *FEW)
        for layout in (
            ("before.csv", "after.csv", "--id", "id"),
            ("before.csv", "in_order.csv", "--paired", "--ignore", "id"),
            ("long.csv", "--group", "time", "--id", "id"),
        )
    )
    assert first["sizes"] == [298, 298] and all(other["edges"] == first["edges"] for other in others)
    assert "repeats" in run.refusal(
        "compare", "long.csv", "long.csv", "--id", "id", "--ignore", "time", "--drop-incomplete"
    )


def test_a_group_column_gives_the_result_of_two_files(run):
    one, two = map(pd.read_csv, files("p-values"))
    parts = [
        two.assign(arm="Drug"),
        one[:9].assign(arm="CONTRO\u0302LE"),
        one[9:].assign(arm="contrôle"),
        one.assign(arm="x"),
    ]
    pd.concat(parts).to_csv("all.csv", index=False)
    assert "--levels" in run.refusal("compare", "all.csv", "--group", "arm")
    assert "--group" in run.refusal("compare", "all.csv")
    record = run.record("compare", "all.csv", "--group", "arm", "--levels", "contrôle", "drug", *FEW)
    assert record["edges"] == run.record("compare", *files("p-values"), *FEW)["edges"]


def test_a_matrix_of_weights_is_refused(run):
    assert "one row per observation" in run.refusal("compare", *files("not-binary", "weights_matrix", "weights_matrix"))


def test_names_stay_text_in_every_file(run):
    names = ["=1+1", "$x_$", "<b>", "é", "E"]
    for file, copy in zip(files("p-values"), ("$a_$.csv", "b.csv"), strict=True):
        pd.read_csv(file).set_axis(names, axis=1).to_csv(copy, index=False)
    assert "=1+1" in run.text("compare", "$a_$.csv", "b.csv", *FEW, "-o", "out")
    assert list(pd.read_csv("out/prevalence.csv").node) == ["'=1+1", *names[1:]]
    assert all(Path("out", name).stat().st_size for name in ("networks.png", "differences.pdf", "compare.json"))


def test_real_data_with_missing_votes_and_a_column_that_is_rare_in_one_group(run):
    votes = outside_data("own-data/data/house_votes_1984.csv")
    record = run.record("compare", votes, "--group", "party", "--drop-incomplete", *FEW)
    assert sorted(record["sizes"]) == [108, 124] and record["splits"] == "keeping prevalences"
    assert any("physician_fee_freeze" in warning for warning in record["warnings"])
