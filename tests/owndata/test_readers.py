import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nstar.errors import InputError
from nstar.parallel import spread, spread_draws
from nstar.readers.binary import read_binary, read_matched
from nstar.readers.rows import read_rows
from nstar.readers.table import read_numbers, read_table

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

CLEAN = "Ärger,B,C\nyes,no,no\nno,no,yes\nyes,yes,no\nno,yes,yes\n"
SPINS = [[1, -1, -1], [-1, -1, 1], [1, 1, -1], [-1, 1, 1]]
SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "  "),
    "padded": CLEAN.replace(",", " , "),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "combining accent": CLEAN.replace("Ä", "A\u0308"),
    "blank lines": "\n" + CLEAN.replace("\n", "\n\n,,\n"),
    "mixed case": CLEAN.replace("yes", "YES", 2).replace("no", "No", 3),
    "title": "Wave 1\n\n" + CLEAN,
    "padded title": "Wave 1,,\n" + CLEAN,
    "title with a comma": "Survey, wave 1\n" + CLEAN.replace(",", ";"),
    "comment": "# made by hand\n" + CLEAN,
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "left margin": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "row labels": "".join(f"{k or ''},{line}\n" for k, line in enumerate(CLEAN.splitlines())),
    "decimals": CLEAN.replace("yes", "1.0", 2).replace("yes", "1").replace("no", "0"),
}


@pytest.fixture
def saved(tmp_path):
    def save(text, name="data.csv"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_users_save_it_reads_like_the_clean_one(saved, form):
    data = read_binary(saved(SAVED[form]))
    assert (data.names, data.spins.tolist()) == (["Ärger", "B", "C"], SPINS)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("A,B\n", "no rows"),
        (CLEAN.encode("cp1252"), "UTF-8"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        (CLEAN + "yes,no\n", "line 6 has 2 cells"),
        (CLEAN + 'yes,"no,no\nno,no,no\n', "line 6.*quotation"),
        (CLEAN.replace("C", "B"), "'B' more than once"),
        (CLEAN + "\nyes,maybe,no\n", r"line 7 \(row 5\), column 'B': 'maybe'"),
        ("A,B\nyes,0\ny,1\n", "not two opposite answers"),
        (CLEAN + "yes,,no\n", "line 6.*--drop-incomplete"),
    ],
)
def test_a_fault_is_named(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        read_binary(saved(text))


def test_a_missing_header_loses_no_row(saved):
    with pytest.warns(UserWarning, match="no header"):
        assert read_binary(saved(CLEAN.split("\n", 1)[1])).spins.tolist() == SPINS


def test_arrays_and_frames_read_like_files(tmp_path):
    np.save(tmp_path / "data.npy", np.array(SPINS) > 0)
    frame = pd.DataFrame([*SPINS, [1, None, 1]], columns=list("abc"))
    assert read_binary(tmp_path / "data.npy").spins.tolist() == SPINS
    assert read_binary(frame, drop_incomplete=True).spins.tolist() == SPINS


def test_a_constant_column_takes_its_sign_from_its_namesake(saved):
    first, second = saved("id,A,B\n7,1,0\n8,2,1\n9,1,1\n"), saved("B,A,ID\n0,1,5\n1,1,6\n", "second.csv")
    one, two = read_matched([first, second], labels=["id"])
    assert (one.labels, two.labels) == ({"id": ["7", "8", "9"]}, {"id": ["5", "6"]})
    assert two.spins.tolist() == [[-1, -1], [-1, 1]]


@pytest.mark.parametrize(
    "text",
    [
        "1.5,-2\nNA,4e3\n",
        "a,b\n1.5,-2\n,4000\n",
        "a;b\n1,5;-2\nNaN;4000\n",
        "# a b\n1.5 -2\nnan 4000\n",
        "0,1\n1.5,-2\n,4000\n",
        ",0,1\n0,1.5,-2\n1,,4000\n",
    ],
)
def test_numbers_with_and_without_a_header(saved, text):
    np.testing.assert_array_equal(read_numbers(saved(text), allow_missing=True).values, [[1.5, -2], [np.nan, 4000]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,x,3\n4,5,6\n", "line 1.*column 2: 'x'"),
        ("a,b\n1,inf\n", "finite"),
        ("a,b\n1,\n", "missing"),
        ("a\tb\n1,234\t5\n", "thousands"),
        ("1,2,3\n4,5,6\n7,8\n", "line 3"),
    ],
)
def test_bad_numbers_are_refused(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        read_numbers(saved(text))


def test_many_distinct_numbers_survive(tmp_path):
    values = np.random.default_rng(0).normal(size=(2700, 100)).round(6)
    np.savetxt(tmp_path / "array.txt", values, "%.6f")
    np.testing.assert_array_equal(read_numbers(tmp_path / "array.txt").values, values)


def test_rows_may_differ_in_length(saved):
    rows = read_rows(saved("New York; b ;c\n\nb;New York;\nc\n"))
    assert rows == [(1, ["New York", "b", "c"]), (3, ["b", "New York"]), (4, ["c"])]


@given(st.text('01,;\t "#\nab.', max_size=40))
def test_any_text_is_read_or_refused(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text(text)
    for read in (read_binary, read_numbers, read_table):
        try:
            with warnings.catch_warnings(action="ignore"):
                assert len(read(path).names) > 0
        except InputError as error:
            assert "any.csv" in str(error)


def test_draws_do_not_depend_on_the_cores():
    def work(count, rng):
        return spread(lambda _: rng.random(), range(count), "inner")

    one, three = (spread_draws(work, 25, 4, 7, "outer", cores) for cores in (1, 3))
    assert one == three
    assert len({value for batch in one for value in batch}) == 25
