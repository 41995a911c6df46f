"""The `figure` stage: draw one table."""

import importlib
from typing import Any

from nstar.figures.style import note_above, save, styled
from nstar.pipeline.rows import read_csv


def figure(spec: dict[str, Any], inputs: list[str], outputs: list[str]) -> None:
    with styled():
        drawn = importlib.import_module(spec["module"]).draw(read_csv(inputs[0]), **spec["options"])
        if spec["scale"] == "quick":
            note_above(drawn, "Quick scale: thinner grids and fewer replicates than the paper scale")
        for path in outputs:
            save(drawn, path)
