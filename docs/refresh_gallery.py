"""Rewrite gallery.md and claims.md, and copy their figures, from the paper-scale results. `make gallery` runs this."""

import shutil
from pathlib import Path

import pandas as pd

from nstar.pipeline.config import read_yaml
from nstar.pipeline.plan import Plan

DOCS = Path(__file__).parent
RESULTS = DOCS.parent / "results/paper"
SHOWN = [
    "dynamics-trajectory-lattice",
    "dynamics-restarts-lattice",
    "dynamics-fewer-samples",
    "change-matching",
    "change-cliques",
    "minimax-fano",
    "paths-known-start",
    "ranking-samples",
    "phylogeny-recovery",
    "hardness-diagnostics",
]
VERDICTS = ["holds", "erratum", "differs", "not_tested"]


def markdown(table):
    rows = [list(table.columns), ["---"] * table.shape[1], *table.astype(str).to_numpy().tolist()]
    escapes = str.maketrans({mark: "\\" + mark for mark in "|*<"})
    return "\n".join("| " + " | ".join(cell.translate(escapes) for cell in row) + " |" for row in rows)


def gallery():
    outputs = Plan(read_yaml(DOCS.parent / "config/config.yaml") | {"scale": "paper"}, DOCS.parent).outputs
    (DOCS / "figures").mkdir(exist_ok=True)
    yield "# Gallery\n\nThe main figures at the paper scale, by `make gallery`. `report.html` has them all."
    for name in SHOWN:
        shutil.copyfile(RESULTS / f"figures/{name}.png", DOCS / f"figures/{name}.png")
        caption = outputs[name]["caption"].replace("*", "\\*")
        yield f"## {name}\n\n![{name}](figures/{name}.png)\n\n{caption}"


def claims():
    table = pd.read_csv(RESULTS / "claims.csv", dtype=str, keep_default_na=False)
    areas = table.id.str.partition(".")[0].rename("area")
    counts = pd.crosstab(areas, table.verdict).reindex(index=areas.unique(), columns=VERDICTS, fill_value=0)
    yield "# Claims\n\nFrom the paper scale, by `make gallery`. [results.md](results.md#claims) explains the verdicts."
    yield markdown(counts.reset_index())
    for area, rows in table.groupby(areas, sort=False):
        yield f"## {area}\n\n{rows.source.iloc[0]}\n\n{markdown(rows.drop(columns='source'))}"


if __name__ == "__main__":
    for page, parts in {"gallery.md": list(gallery()), "claims.md": list(claims())}.items():
        (DOCS / page).write_text("\n\n".join(parts) + "\n", "utf-8")
