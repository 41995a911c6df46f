import json

import pytest

from nstar.cli.main import main


def bound(capsys, *flags, **values):
    values = {"nodes": "1e6", "degree": 20, "changes": 4, "alpha": 0.5, "beta": 0.5} | values
    status = main(["bound", "change", *(f"--{name}={value}" for name, value in values.items()), *map(str, flags)])
    printed = capsys.readouterr()
    return status, printed.out, printed.err


def test_the_printed_and_the_exact_bounds(capsys, tmp_path):
    record = json.loads(bound(capsys, "--json", "-o", tmp_path)[1])
    found = [record[key] for key in ("theorem1", "theorem2", "structure_learning", "best_lower")]
    assert found == pytest.approx([42.7293, 97.965, 6.4615e13, 1.194e5], rel=2e-4)
    assert {file.name for file in tmp_path.iterdir()} == {
        "bound.json",
        "bounds.csv",
        "bounds.png",
        "bounds.pdf",
        "bounds.svg",
    }


def test_a_bound_outside_its_conditions_is_null_with_the_reason(capsys):
    record = json.loads(bound(capsys, "--json", degree=5, changes=100)[1])
    assert record["theorem1"] is record["theorem2"] is None and record["matching_second_moment"] > 1
    assert "does not apply: it needs a degree of at least 11" in bound(capsys, degree=5)[1]


def test_a_bound_past_the_largest_float_keeps_its_logarithm(capsys):
    record = json.loads(bound(capsys, "--json", nodes="1e9", degree=1000, beta=30)[1])
    assert record["log10"]["theorem2"] == pytest.approx(23698.6, abs=0.1)
    assert not record["missing"] and "theorem2" in record["warnings"][0]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"alpha": 0.6}, "exceed beta"),
        ({"beta": "nan"}, "beta"),
        ({"nodes": 20}, "degree"),
        ({"changes": 1e9}, "differ"),
    ],
)
def test_impossible_parameters_are_refused(capsys, values, cause):
    status, out, err = bound(capsys, **values)
    assert (status, out) == (2, "") and cause in err
