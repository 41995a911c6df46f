"""The manual's examples run, its links lead somewhere, and its reference matches the library."""

import importlib
import inspect
import re

import numpy as np
import pandas as pd
import pytest
from support import ROOT

PAGES = sorted([*ROOT.glob("docs/**/*.md"), *(ROOT / folder / "README.md" for folder in ("", "config", "results"))])
WITH_EXAMPLES = [*sorted(ROOT.glob("docs/commands/*.md")), ROOT / "docs/bounds.md", ROOT / "docs/sources/hardness.md"]


def name(page):
    return str(page.relative_to(ROOT))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=name)
def test_the_python_example_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    answers = pd.DataFrame(np.random.default_rng(0).integers(2, size=(60, 3)), columns=list("abc"))
    answers.to_csv("survey.csv", index_label="id")
    (tmp_path / "formula.cnf").write_text("p cnf 2 1\n1 -2 0\n")
    [example] = re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)
    exec(example, {})


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"


@pytest.mark.parametrize("package", ["ising", "ranking", "paths", "phylogeny", "mcmc"])
def test_the_reference_has_every_public_name_with_its_own_arguments(package):
    module = importlib.import_module(f"nstar.{package}")
    section = (ROOT / "docs/library.md").read_text().partition(f"## `nstar.{package}`")[2].partition("\n#")[0]
    assert set(module.__all__) <= set(re.findall(r"`(\w+)", section))
    first_cells = " ".join(re.findall(r"^\| (.*?) \|", section, re.MULTILINE))
    for function, arguments in re.findall(r"`(\w+)\((.*?)\)`", first_cells):
        listed = re.findall(r"(?:^|, )([a-z_]+)", arguments)
        actual = list(inspect.signature(getattr(module, function)).parameters)
        assert listed == [argument for argument in actual if argument in listed], function
