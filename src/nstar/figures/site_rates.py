"""The sites of a user's alignment: how often their close pairs agree, and their class of rate."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from nstar.figures import style

_MAX_BINS, _MAX_WINDOWS = 40, 100


def draw(table: pd.DataFrame) -> Figure:
    figure, (humps, along) = style.panels(2)
    table = table.assign(share=table.agreeing / table.compared)[table.compared > 0]
    humps.set(xlabel="share of close pairs that agree", ylabel="sites")
    along.set(xlabel="site", ylabel="mean share that agree")
    if table.empty:
        figure.suptitle("There are no close pairs of sequences")
        return figure
    step = max(1 / table.compared.max(), (1 - table.share.min()) / _MAX_BINS)
    edges = np.arange(1 + step / 2, table.share.min() - step, -step)[::-1]
    rates, shares = zip(*table.groupby("rate").share, strict=True)
    humps.hist(shares, edges, stacked=True, label=rates, color=style.COLOURS[: len(rates)][::-1])
    humps.legend()
    windows = table.groupby(np.arange(len(table)) * _MAX_WINDOWS // len(table))[["site", "share"]].mean()
    along.plot(windows.site, windows.share, color="0.2", linewidth=0.8)
    return figure
