"""What `nstar learn` prints and writes."""

from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nstar.cli.output import Result, csv_file, figure_files
from nstar.ising.learning import METHODS
from nstar.ising.network import Network
from nstar.readers.observations import Observations

CONVENTION = (
    "J and h are for spins of -1 and +1; for variables of 0 and 1, weight01 = 4 J and threshold01 = 2 h - 2 sum J"
)
_EDGES_SHOWN = 20


def report(data: Observations, network: Network, options: dict[str, Any]) -> Result:
    edges, nodes, names = _edges(network), _nodes(network), network.names
    record = {
        "nodes": names,
        "rows_used": data.counts.total,
        "rows_read": data.read,
        "samples": data.kind,
        "method": options["method"],
        "convention": CONVENTION,
        "coding": {name: {"-1": down, "+1": up} for name, (down, up) in data.coding.items()},
        "edges": edges.to_dict("records"),
        "fields": dict(zip(names, nodes.h, strict=True)),
        "thresholds01": dict(zip(names, nodes.threshold01, strict=True)),
        "node_table": nodes.to_dict("records"),
        "not_estimated": [names[node] for node in network.fit.left_out],
        "converged": not network.fit.unconverged,
        "empty_cells": [[names[u], names[v]] for u, v in network.empty_cells],
    }

    def figures() -> Any:
        from nstar.figures import network

        return network

    files = {
        "edges.csv": csv_file(lambda: edges),
        "nodes.csv": csv_file(lambda: nodes),
        "matrix_J.csv": csv_file(lambda: _matrix(network.fit.couplings, names)),
        "matrix_weight01.csv": csv_file(lambda: _matrix(network.fit.weights01, names)),
        "network.graphml": lambda path: _write_graphml(nodes, edges, path),
        "methods.txt": lambda path: path.write_text(_methods(data, network, options) + "\n", encoding="utf-8"),
        **figure_files("network", lambda: figures().draw_network(nodes, edges)),
    }
    if network.bootstrap and len(edges):
        files |= figure_files("intervals", lambda: figures().draw_intervals(edges))
    return Result(record, _summary(data, network, edges, options), files)


def _edges(network: Network) -> pd.DataFrame:
    names, pairs, fit = np.array(network.names, object), tuple(network.pairs.T), network.fit
    unbounded = np.zeros(fit.rows.shape, bool)
    unbounded[tuple(network.empty_cells.T)] = True
    unbounded[np.ix_(fit.unconverged, fit.unconverged)] = True
    table = {"a": names[pairs[0]], "b": names[pairs[1]], "J": fit.couplings[pairs], "weight01": fit.weights01[pairs]}
    if again := network.bootstrap:
        table |= _interval("J", again.couplings) | _interval("weight01", 4 * again.couplings)
        table["selected"] = again.selected
    return pd.DataFrame(table | {"set_by_penalty": unbounded[pairs]})


def _nodes(network: Network) -> pd.DataFrame:
    fit, every = network.fit, np.arange(len(network.names))
    estimated = ~np.isin(every, fit.left_out)
    table = {
        "node": network.names,
        "h": fit.fields,
        "threshold01": fit.thresholds01,
        "strength_J": np.abs(fit.couplings).sum(axis=1),
        "influence_J": fit.couplings.sum(axis=1),
    }
    if again := network.bootstrap:
        table |= _interval("strength_J", again.strengths) | _interval("influence_J", again.influences)
    if fit.penalty is not None:
        table["penalty"] = fit.penalty
    return pd.DataFrame(table | {"estimated": estimated, "converged": ~np.isin(every, fit.unconverged)})


def _interval(name: str, ends: np.ndarray) -> dict[str, np.ndarray]:
    return {f"{name}_low": ends[:, 0], f"{name}_high": ends[:, 1]}


def _matrix(values: np.ndarray, names: list[str]) -> pd.DataFrame:
    return pd.concat([pd.DataFrame({"": names}), pd.DataFrame(values, columns=names)], axis=1)


def _write_graphml(nodes: pd.DataFrame, edges: pd.DataFrame, path: Path) -> None:
    import networkx as nx

    graph = nx.Graph(convention=CONVENTION)
    graph.add_nodes_from((row.pop("node"), row) for row in nodes.to_dict("records"))
    graph.add_edges_from((row.pop("a"), row.pop("b"), row) for row in edges.to_dict("records"))
    nx.write_graphml(graph, path)


def _summary(data: Observations, network: Network, edges: pd.DataFrame, options: dict[str, Any]) -> str:
    used = f"{data.counts.total:,}" + (f" of {data.read:,}" if data.read != data.counts.total else "")
    count = f"{len(edges):,} edge" + "s" * (len(edges) != 1)
    lines = [f"{count} among {len(data.names):,} nodes, by {options['method']} from {used} {data.kind}. {data.note}."]
    if edges.empty:
        lines.append(
            f"An empty network does not show independence: with this many samples, couplings below about "
            f"|J| = {network.detectable:.2g} are usually missed, and larger ones too between rare values."
        )
        return "\n".join([*lines, f"{CONVENTION}."])
    shown = edges.sort_values("J", key=abs, ascending=False, kind="stable").head(_EDGES_SHOWN)
    shown = shown.drop(columns=["weight01_low", "weight01_high"], errors="ignore")
    shown = shown if shown.set_by_penalty.any() else shown.drop(columns="set_by_penalty")
    with pd.option_context("display.max_colwidth", None):
        lines += ["", shown.to_string(index=False, float_format="{:.3f}".format), ""]
    if len(edges) > len(shown):
        lines.append(f"These are the {len(shown)} strongest; -o DIR writes all.")
    if network.bootstrap and options["method"] != "plain":
        lines.append("The intervals show how the penalised estimate varies; they are not tests of an edge.")
    return "\n".join([*lines, f"{CONVENTION}."])


def _methods(data: Observations, network: Network, options: dict[str, Any]) -> str:
    method = options["method"]
    stated = ({"gamma": 0.25, "rule": "and"} if method == "ebic" else {}) | options
    settings = ", ".join(f"{name} {value}" for name, value in stated.items())
    text = (
        f"An Ising model of {len(data.names)} binary variables was estimated from {data.counts.total} {data.kind} with "
        f"nstar {version('nstar')}, by {METHODS[method].description} ({settings}). {data.note}. {CONVENTION}."
    )
    if network.fit.left_out:
        text += f" {len(network.fit.left_out)} variables that hardly varied were left out."
    if network.bootstrap:
        text += f" Intervals are the 2.5% and 97.5% points of {network.bootstrap.resamples} bootstrap refits."
    return text
