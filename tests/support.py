"""What the tests of every area share."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from scipy.stats import chi2

ROOT = Path(__file__).parent.parent


def reference(area, kind=None):
    """Parametrise a test over the entries of tests/reference/AREA.json."""
    entries = json.loads((ROOT / "tests/reference" / f"{area}.json").read_text())
    chosen = [entry for entry in entries if kind in (None, entry.get("kind"))]
    assert chosen, f"no entries of kind {kind}"
    return pytest.mark.parametrize("entry", chosen, ids=[entry["id"] for entry in chosen])


def outside_data(name):
    """Other people's data sets are not in the repository."""
    path = ROOT.parent / "shared/specs" / name
    if not path.exists():
        pytest.skip(f"needs the data set {name} in ../shared/specs")
    return path


def assert_follows(observed, law):
    """A chi-square test at level 1e-5, with rare cells pooled."""
    observed, expected = np.ravel(observed), np.ravel(law) * np.sum(observed)
    assert not observed[expected == 0].any(), "an impossible outcome was drawn"
    common = expected >= 10
    observed = np.append(observed[common], observed[~common].sum())
    expected = np.append(expected[common], expected[~common].sum())
    assert len(expected) > 2, "too few draws to test anything"
    assert chi2.sf(((observed - expected) ** 2 / np.maximum(expected, 5)).sum(), len(expected) - 1) > 1e-5


def nstar(*arguments, cwd=None):
    command = [sys.executable, "-m", "nstar.cli", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)


def reproduce(folder, config, *flags):
    (folder / "mine.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    return nstar("reproduce", *flags, "--configfile", "mine.yaml", cwd=folder)
