"""Build a tree from aligned DNA whose sites may evolve at different rates.

Sites are sorted into slow and fast by how often close pairs of sequences agree. Neighbour joining then
runs on the slow sites where the evidence supports that, and otherwise on all; the summary says which.
"""

import argparse
import math
from pathlib import Path
from typing import Any

from nstar.cli import output
from nstar.errors import about


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("alignment", type=Path, metavar="ALIGNMENT", help="a FASTA, PHYLIP or NEXUS file")
    parser.add_argument(
        "--sites", choices=["auto", "slow", "all"], default="auto", help="which to build the tree from (default: auto)"
    )
    parser.add_argument(
        "--cap", type=float, default=0.6, metavar="P", help="a close pair's largest share of mismatches (default: 0.6)"
    )
    output.add_options(parser, random=False)


def run(arguments: argparse.Namespace) -> int:
    return output.deliver(arguments, _compute)


def _compute(arguments: argparse.Namespace) -> output.Result:
    from nstar.phylogeny import infer_tree, to_newick
    from nstar.readers.alignment import read_alignment

    names, alignment = read_alignment(arguments.alignment)
    with about(arguments.alignment):
        found = infer_tree(alignment, names, arguments.sites, arguments.cap)
    classes = found.clustering.classes
    record: dict[str, Any] = {
        "newick": to_newick(found.tree, names),
        "tree_from": found.used,
        "reason": found.reason,
        "sequences": len(names),
        "sites": alignment.sites,
        "sites_used": found.chosen.sites,
        "pairs": len(found.clustering.pairs),
        "pair_names": [[names[a], names[b]] for a, b in found.clustering.pairs],
        "mixture_z": found.clustering.z,
        "mixture_detected": classes is not None,
        **{
            key: classes and getattr(classes, key)
            for key in ("estimated_error", "slow_weight", "agree_slow", "agree_fast")
        },
        "fast_sites": found.fast_sites,
        "saturated_pairs": found.chosen.saturated_pairs,
        "unresolved_edges": found.chosen.unresolved_edges,
    }
    files = {
        "tree.nwk": lambda path: path.write_text(record["newick"] + "\n", encoding="utf-8"),
        "sites.csv": output.csv_file(lambda: _sites(found)),
    }
    return output.Result(record, _summary(record), files | output.figure_files("sites", lambda: _figure(found)))


def _summary(record: dict[str, Any]) -> str:
    z = "undefined" if math.isnan(record["mixture_z"]) else f"{record['mixture_z']:.1f}"
    rates = "No rate mixture detected."
    if record["mixture_detected"]:
        rates = f"{len(record['fast_sites'])} sites are fast; estimated error {record['estimated_error']:.2%}."
    used = f"the {record['sites_used']} slow sites" if record["tree_from"] == "slow" else "all sites"
    return (
        f"{record['sequences']} sequences, {record['sites']} sites, {record['pairs']} close pairs.\n"
        f"Test for a mixture of rates: z = {z}. {rates}\n"
        f"Neighbour-joining tree (unrooted) from {used}: {record['reason']}.\n\n{record['newick']}"
    )


def _sites(found: Any) -> Any:
    import numpy as np
    import pandas as pd

    clustering, classes = found.clustering, found.clustering.classes
    table = pd.DataFrame({"site": found.columns, "compared": clustering.compared, "agreeing": clustering.agreeing})
    if classes is None:
        return table.assign(rate="unclassified", probability_slow=np.nan)
    return table.assign(rate=np.where(classes.slow, "slow", "fast"), probability_slow=classes.posterior)


def _figure(found: Any) -> Any:
    from nstar.figures import site_rates

    return site_rates.draw(_sites(found))
