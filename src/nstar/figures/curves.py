"""The usual figure: measured curves with intervals, bounds and published points, in panels."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.path import Path

from nstar.columns import RESULT_COLUMNS
from nstar.figures import style
from nstar.figures.key import Key
from nstar.figures.layout import select, to_long_form

# config/README.md explains each option. A panel may override any of them.
SCHEMA = {
    "properties": {
        "x": {"type": "string"},
        "where": {"type": "object"},
        "title": {"type": "string"},
        "xlabel": {"type": "string"},
        "ylabel": {"type": "string"},
        "xscale": {"enum": ["linear", "log"]},
        "yscale": {"enum": ["linear", "log"]},
        "xlim": {"type": "array", "minItems": 2, "maxItems": 2},
        "ylim": {"type": "array", "minItems": 2, "maxItems": 2},
        "xticks": {"type": "array", "items": {"type": "number"}},
        "yticks": {"type": "array", "items": {"type": "number"}},
        "colour": {"type": "string"},
        "variant": {"type": "string"},
        "names": {"type": "object"},
        "joined": {"type": "boolean"},
        "level": {"type": "number"},
        "guides": {
            "type": "array",
            "items": {
                "properties": {
                    "label": {"type": "string"},
                    "rate": {"type": "number"},
                    "power": {"type": "number"},
                    "log_power": {"type": "number"},
                    "loglog_power": {"type": "number"},
                    "through": {"type": "number"},
                },
                "required": ["label"],
                "additionalProperties": False,
            },
        },
        "legend": {"enum": ["below", "panel"]},
        "columns": {"type": "integer", "minimum": 1},
        "height": {"type": "number", "exclusiveMinimum": 0},
        "panels": {"type": "array", "minItems": 1, "items": {"$ref": "#"}},
    },
}

_DASHES = ["-", (0, (4, 1.5)), (0, (1, 1.2)), (0, (5, 1.2, 1, 1.2)), (0, (2.5, 2.5)), (0, (7, 2))]
_GREYS = ["0.0", "0.45"]
# The first marker is the largest, so that it shows from behind those drawn later.
_SIZES = {"o": 4.0, "s": 2.6, "D": 3.2}
# It starts at its point, which a glyph would be centred on.
_ARROW = np.array([(0, 0), (0, 1), (-0.2, 0.7), (0, 1), (0.2, 0.7)])
_RING: dict[str, Any] = {"marker": "o", "markersize": 8, "markerfacecolor": "none", "linestyle": "none"}
_UP: dict[str, Any] = _RING | {"marker": Path(_ARROW), "markersize": 20}
_DOWN: dict[str, Any] = _UP | {"marker": Path(-_ARROW)}


def draw(table: pd.DataFrame, **options: Any) -> Figure:
    rows = to_long_form(table)
    rows = rows.assign(**{column: np.nan for column in RESULT_COLUMNS if column not in rows})
    if "x" not in options and not any("x" in panel for panel in options.get("panels", [])):
        options = _guess(rows, options)
    settings = [options | panel for panel in options.get("panels", [{}])]
    figure, axes = style.panels(len(settings), options.get("columns", 3), options.get("height", 2.5))
    shared = Key()
    for axis, panel in zip(axes, settings, strict=True):
        key = Key() if panel.get("legend") == "panel" else shared
        _draw_panel(axis, select(select(rows, options.get("where", {})), panel.get("where", {})), panel, key)
        if key is not shared:
            axis.legend(key.entries.values(), key.entries, fontsize="small")
    style.drop_repeated_labels(axes)
    if shared.entries:
        style.legend_below(figure, shared.entries)
    return figure


def _draw_panel(axis: Any, rows: pd.DataFrame, panel: dict[str, Any], key: Key) -> None:
    x, names = panel["x"], panel.get("names", {})
    axis.set(xscale=panel.get("xscale", "linear"), yscale=panel.get("yscale", "log"), title=panel.get("title", ""))
    axis.set(xlabel=panel.get("xlabel", style.plain(x)), ylabel=panel.get("ylabel", ""))
    rows = rows[rows[x].notna()]
    columns = list(dict.fromkeys(["method", panel.get("colour", "method"), panel.get("variant", "method")]))
    for (side, *values), curve in rows.groupby(["side", *columns], sort=False, dropna=False):
        labels = {column: value for column, value in zip(columns, values, strict=True) if pd.notna(value)}
        name = ", ".join(_name(column, value, names) for column, value in labels.items())
        curve = curve.sort_values(x, kind="stable")
        if side == "measured":
            _draw_measured(axis, curve, x, name, _look(labels, panel, key), key)
        else:
            _draw_bound(axis, curve.drop_duplicates([x, "value"]), x, name, side, labels, panel, key)
    if "level" in panel:
        axis.axhline(panel["level"], color="0.75", linewidth=0.6, zorder=0)
    axis.set(**{limit: panel[limit] for limit in ("xlim", "ylim") if limit in panel})
    for option, ruler in (("xticks", axis.xaxis), ("yticks", axis.yaxis)):
        if option in panel:
            low, high = ruler.get_view_interval()
            ticks = [tick for tick in panel[option] if low <= tick <= high]
            ruler.set_ticks(ticks, list(map(style.plain, ticks)))
            ruler.set_ticks([], minor=True)
    for guide in panel.get("guides", []):
        _draw_guide(axis, rows[rows.value.notna() & (rows.side == "measured")], x, guide, key)


def _name(column: str, value: Any, names: dict[str, str]) -> str:
    """Numbers are shown as `column = value`. `names` respells columns and values, in mathtext if need be."""
    if isinstance(value, str):
        return names.get(value, style.plain(value))
    return f"{names.get(column, style.plain(column))} = {style.plain(value)}"


def _look(labels: dict[str, Any], panel: dict[str, Any], key: Key) -> dict[str, Any]:
    group = labels.get(panel.get("colour", "method"))
    colour = key.pick("colour", group, style.COLOURS)
    variant = labels.get(panel["variant"]) if "variant" in panel else None
    marker = key.pick("marker", labels.get("method", group), style.MARKERS)
    return {
        "color": colour,
        "marker": marker,
        "markersize": _SIZES.get(marker, 3.0),
        "markerfacecolor": key.pick("fill", variant, [colour, "white", "0.7", "black"]),
        "linestyle": key.pick("dashes", variant, _DASHES) if panel.get("joined", True) else "none",
    }


def _draw_measured(axis: Any, curve: pd.DataFrame, x: str, name: str, look: dict[str, Any], key: Key) -> None:
    colour, ours = look["color"], curve[curve.value.notna()]
    fitted = "fit" in curve and curve.fit.notna().any()
    if fitted:
        look = look | {"linestyle": "none"}
        axis.plot(curve[x], curve.fit, color=colour, linestyle=(0, (3, 2)), linewidth=0.7)
    closed = np.isfinite(ours.high.astype(float))
    axis.vlines(
        ours[x],
        ours.low.where(ours.low != 0, ours.value),
        ours.high.where(closed, ours.value),
        colour,
        lw=0.7,
    )
    axis.plot(ours[x], ours.value, **look)
    key.add("values", name, **look)
    if "published" in curve and curve.published.notna().any():
        darker = tuple(0.5 * channel for channel in to_rgb(colour))
        cross = {"color": darker, "marker": "x", "linestyle": "none", "markersize": 3.2, "markeredgewidth": 0.6}
        axis.plot(curve[x], curve.published, zorder=3, **cross)
        key.add("values", f"{style.plain(curve.method.iloc[0])}, published", **cross)
    if fitted:
        key.add("notes", "least-squares fit to ours", color="0.3", linestyle=(0, (3, 2)), linewidth=0.7)
    censored = curve[curve.censored.isin([True, "True"])]
    above, below = censored[np.isinf(censored.high)], censored[np.isfinite(censored.high)]
    open_above, raised = ours[np.isinf(ours.high)], ours[ours.errors > 0]
    for label, mark, at, height in (
        ("no upper limit found", _UP, above[x], above.low),
        ("no upper limit found", _UP, open_above[x], open_above.value),
        ("no lower limit found", _DOWN, below[x], below.high),
        ("some trials raised an error", _RING, raised[x], raised.value),
    ):
        if len(at):
            axis.plot(at, height, color=colour, **mark)
            axis.set_ymargin(0.12)
            key.add("notes", label, color="0.3", **mark | {"markersize": min(mark["markersize"], 12)})


def _draw_bound(
    axis: Any,
    curve: pd.DataFrame,
    x: str,
    name: str,
    side: str,
    labels: dict,
    panel: dict[str, Any],
    key: Key,
) -> None:
    """Exact values take a colour of their own; bounds are grey unless they belong to a coloured group."""
    by = panel.get("colour", "method")
    if side == "exact" or (by != "method" and by in labels):
        colour = key.pick("colour", labels.get(by), style.COLOURS)
        dashes = key.pick(
            side, labels.get("method" if by != "method" else panel.get("variant")), _DASHES[side != "exact" :]
        )
    else:
        colour, dashes = key.pick("bound", (name, side), [(grey, dashes) for dashes in _DASHES for grey in _GREYS])
    look = {
        "color": colour,
        "linestyle": dashes,
        "linewidth": 0.9,
        "marker": "_" if curve.value.count() == 1 else "",
    }
    values = curve.value.where(curve.value > 0) if axis.get_yscale() == "log" else curve.value
    if values.notna().any():
        axis.plot(curve[x], values, zorder=1, **look)
        part, label = ("values", name) if side == "exact" else ("bounds", f"{name} ({side} bound)")
        key.add(part, label, **look)


def _draw_guide(axis: Any, measured: pd.DataFrame, x: str, guide: dict[str, Any], key: Key) -> None:
    """A rate through an arbitrary point: by default, just above the leftmost measurement."""
    if measured.empty:
        return
    left = measured[x].min()
    grid = np.geomspace(left, measured[x].max(), 50) if left > 0 else np.linspace(left, measured[x].max(), 50)
    shape = np.exp(guide.get("rate", 0) * (grid - left))
    for option, base in (("power", np.asarray), ("log_power", np.log), ("loglog_power", lambda x: np.log(np.log(x)))):
        if option in guide:
            shape *= (base(grid) / base(left)) ** guide[option]
    look = {"color": "0.65", "linewidth": 0.8, "linestyle": key.pick("guide", guide["label"], _DASHES[2:])}
    axis.set_ylim(axis.get_ylim())
    axis.plot(grid, guide.get("through", 1.5 * measured.value[measured[x] == left].max()) * shape, zorder=0, **look)
    key.add("notes", guide["label"], **look)


def _guess(rows: pd.DataFrame, options: dict[str, Any]) -> dict[str, Any]:
    """With no `x`: n* against the parameter that varies most, else each measure against the samples."""
    labels = [column for column in rows if column not in [*RESULT_COLUMNS, "samples", "method", "experiment"]]
    points = [column for column in labels if rows[column].nunique() > 1 and rows[column].notna().all()]
    points.sort(key=lambda column: (not pd.api.types.is_numeric_dtype(rows[column]), -rows[column].nunique()))
    if points and (rows.quantity == "n_star").any():
        x, quantities, look = points.pop(0), ["n_star"], {"yscale": "log"}
    else:
        x = "samples" if "samples" in rows else points.pop(0) if points else "method"
        quantities = list(rows.quantity[rows[x].notna()].unique())
        look = {"yscale": "linear", "xscale": "log" if x == "samples" else "linear"}
    groups = rows[points].drop_duplicates().to_dict("records") if points else [{}]
    panels = [
        {
            "where": group | {"quantity": quantity},
            "title": ", ".join(_name(column, value, {}) for column, value in group.items()),
            "ylabel": "$n^*$" if quantity == "n_star" else style.plain(quantity),
        }
        for quantity in quantities
        for group in groups
    ]
    return look | {"x": x, "panels": panels} | options
