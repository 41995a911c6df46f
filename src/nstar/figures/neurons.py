"""Couplings, fields and correlations learned from a recording."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from nstar.figures import style
from nstar.figures.layout import select

_NEGLIGIBLE = 0.0125


def draw(table: pd.DataFrame) -> Figure:
    def values(method: str, quantity: str) -> pd.DataFrame:
        return select(table, {"method": method, "quantity": quantity})

    figure, axes = style.panels(6, height=2.1)
    figure.suptitle(style.plain(table.recording.dropna().iloc[0]), fontweight="bold", fontsize="medium")
    couplings = values("D-RISE", "coupling").value
    axes[0].hist(couplings, bins=40, log=True)
    for edge in (-_NEGLIGIBLE, _NEGLIGIBLE):
        axes[0].axvline(edge, color="black", linewidth=0.4, linestyle="--")
    axes[0].set(title="(a) couplings, D-RISE", xlabel="$J_{ij}$", ylabel="pairs of cells")
    axes[1].hist(values("D-RISE", "field").value, bins=15)
    axes[1].set(title="(b) fields, D-RISE", xlabel="$H_i$", ylabel="cells")
    static = values("RISE", "coupling").value
    axes[2].axline((0, 0), slope=1, color="0.75", linewidth=0.6, zorder=0)
    axes[2].plot(static, couplings, "o", markersize=1.8, alpha=0.6)
    title = f"(c) correlation {np.corrcoef(static, couplings)[0, 1]:.2f}"
    axes[2].set(title=title, xlabel="$J_{ij}$, RISE on states", ylabel="$J_{ij}$, D-RISE on updates")

    for axis, method in zip(axes[3:], ("data", "D-RISE", "fields only"), strict=True):
        matrix = values(method, "correlation").pivot_table(index="i", columns="j", values="value", dropna=False)
        image = axis.imshow(matrix, cmap=style.DIVERGING, vmin=-0.6, vmax=0.6, interpolation="nearest")
        error = values(method, "frobenius_error").value
        title = f"{method}: error {error.iloc[0]:.3f}" if len(error) else "(d) measured"
        axis.set(title=title, xlabel="cell $j$, after", ylabel="cell $i$, before")
    figure.colorbar(image, ax=axes[5], label="$C_{ij}$", shrink=0.8, extend="both")
    return figure
