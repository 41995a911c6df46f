import base64
import hashlib
import json
import shutil
import subprocess
from html.parser import HTMLParser

import pandas as pd
import pytest

from nstar.pipeline.display import read_shown
from nstar.pipeline.latex import latex
from nstar.pipeline.report import report

AWKWARD = ["<script>alert(1)</script>", r"\input{x} $a_b^2$ & 5% #1 ~", "[1] *", 'β ≥ χ² "中" a|b --', "two\n\nlines"]


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(file.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data.strip())


def test_the_report_holds_every_figure_table_and_claim(clean):
    page = Page(clean.results / "report.html")
    figure = base64.b64encode((clean.results / "figures/coin.png").read_bytes()).decode()
    assert [attributes["src"] for _, attributes in page.tags if "src" in attributes] == [
        f"data:image/png;base64,{figure}"
    ]
    assert {"squares", "own.lower-bounds", "holds", "Provenance"} <= set(page.texts)
    anchors = {"#" + attributes["id"] for _, attributes in page.tags if "id" in attributes}
    for link in (attributes["href"] for tag, attributes in page.tags if tag == "a"):
        assert link in anchors or (clean.results / link).is_file()


def test_provenance_names_the_config_and_each_files_checksum(clean):
    record = json.loads((clean.results / "provenance.json").read_text())
    assert (record["seed"], record["scale"], record["config"]["experiments"][0]["name"]) == (1, "quick", "coin")
    assert record["versions"]["pandas"] == pd.__version__
    table = (clean.results / "tables/coin.csv").read_bytes()
    assert record["files"]["tables/coin.csv"] == hashlib.sha256(table).hexdigest()


def test_users_text_stays_text_in_the_report(finished):
    pd.DataFrame({AWKWARD[0]: AWKWARD}).to_csv(finished.results / "tables/odd.csv", index=False)
    output = {"name": "odd", "area": "own", "caption": AWKWARD[0], "origin": None, "drawn": False}
    spec = {"areas": [{"name": "own", "source": AWKWARD[0]}], "outputs": [output]}
    report(spec, [], [finished.results / "report.html"])
    page = Page(finished.results / "report.html")
    assert set(AWKWARD) <= set(page.texts)
    assert "script" not in dict(page.tags)


def typeset(folder, name, table, caption="A table."):
    table.to_csv(folder / f"{name}.csv", index=False, float_format="%.12g")
    latex({"caption": caption}, [folder / f"{name}.csv"], [folder / f"{name}.tex"])
    return (folder / f"{name}.tex").read_text()


def test_latex_rounds_numbers_but_keeps_labels_apart(tmp_path):
    table = pd.DataFrame({"level": [0.99999, 1, 0.5], "n": [1234567.891234, float("inf"), 1.23456789e-9], "same": "x"})
    text = typeset(tmp_path, "numbers", table)
    for row in ("$0.99999$ & $1234568$", r"$1$ & $\infty$", r"$0.5$ & $1.235{\times}10^{-9}$"):
        assert row in text
    assert "In every row, same = x." in text


def test_a_long_wide_table_loses_no_cell(tmp_path):
    table = pd.DataFrame({f"column{column}": range(100 * column, 100 * column + 100) for column in range(10, 40)})
    text = typeset(tmp_path, "large", table)
    assert text.count(r"\begin{longtable}") > 1
    assert all(text.count(f"${value}$") == 1 for value in range(1000, 4000))
    assert len(read_shown(tmp_path / "large.csv").rows) == 100


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs pdflatex and pdftotext")
def test_users_text_stays_text_in_latex(tmp_path, clean):
    typeset(tmp_path, "short", pd.DataFrame({AWKWARD[1]: AWKWARD}), " ".join(AWKWARD))
    typeset(tmp_path, "long", pd.DataFrame({"text": AWKWARD * 30, "short": "[1]", "x": range(150)}), AWKWARD[1])
    typeset(tmp_path, "empty", pd.DataFrame({"text": []}))
    shutil.copy(clean.results / "claims.tex", tmp_path)
    tables = "".join(rf"\input{{{name}}}" for name in ("short", "long", "empty", "claims"))
    source = rf"\documentclass{{article}}\usepackage{{booktabs,longtable}}\begin{{document}}{tables}\end{{document}}"
    (tmp_path / "paper.tex").write_text(source)
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, capture_output=True, input=b"")
    assert done.returncode == 0, done.stdout[-1000:]
    text = subprocess.check_output(["pdftotext", "paper.pdf", "-"], cwd=tmp_path, text=True).replace(" ", "")
    assert text.count(r"\input{x}$a") == 34
    assert text.count("<script>alert(1)<") == 32
