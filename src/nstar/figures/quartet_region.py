"""The edge lengths at which neighbour joining takes the wrong quartet."""

import pandas as pd
from matplotlib.colors import TwoSlopeNorm
from matplotlib.figure import Figure

from nstar.figures import style


def draw(table: pd.DataFrame) -> Figure:
    figure, (axis,) = style.panels(1, height=3.1)
    margin = table[table.quantity == "margin"].pivot_table(index="short", columns="long", values="value")
    grid = margin.columns, margin.index, margin
    shades = axis.contourf(*grid, levels=16, cmap="RdBu", norm=TwoSlopeNorm(0))
    axis.contour(*grid, levels=[0], colors="black", linewidths=1)
    figure.colorbar(shades, label="least wrong sum $-$ true sum")
    example = table[table.quantity == "sum"]
    axis.plot(example.long, example.short, "o", color="black")
    sums = "\n".join(f"{row.split}: {row.value:.4f}" for row in example.itertuples())
    place = example.long.iloc[0], example.short.iloc[0]
    box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 2}
    axis.annotate(sums, place, (8, 0), textcoords="offset points", va="center", size="small", bbox=box)
    axis.text(0.04, 0.9, "true tree, 12|34", transform=axis.transAxes, bbox=box)
    axis.text(0.96, 0.3, "wrong tree, 13|24", transform=axis.transAxes, ha="right", bbox=box)
    axis.set(xlabel="length of the edges to leaves 1 and 3", ylabel="length of the other three edges")
    return figure
