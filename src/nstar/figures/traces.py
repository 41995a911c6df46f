"""The traces of a user's chains, and each chain's distribution."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from nstar.figures import style

_MAX_POINTS = 2000


def draw(chains: np.ndarray, names: Sequence[str], first_draw: int, title: str) -> Figure:
    figure, (trace, law) = style.panels(2)
    stride, levels = -(-chains.shape[1] // _MAX_POINTS), np.linspace(0, 1, 401)
    entries = {}
    for chain, name, colour in zip(chains, names, style.COLOURS, strict=False):
        trace.plot(first_draw + np.arange(0, len(chain), stride), chain[::stride], color=colour, lw=0.3, alpha=0.7)
        (entries[style.plain(name[:40])],) = law.plot(np.quantile(chain, levels), levels, color=colour)
    trace.set(xlabel="draw" if stride == 1 else f"draw (one in {stride} is shown)", ylabel="value")
    law.set(xlabel="value", ylabel="share of draws at or below it")
    figure.suptitle(title + (f" (the first {len(entries)} of {len(chains)} chains)" * (len(entries) < len(chains))))
    style.legend_below(figure, entries)
    return figure
