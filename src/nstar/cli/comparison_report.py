"""What `nstar compare` prints and writes."""

import math
import textwrap
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd

from nstar.cli.output import Result, csv_file, figure_files
from nstar.ising.change.comparison import LEVEL, Comparison
from nstar.ising.change.prevalence import Tests
from nstar.ising.learning import METHODS
from nstar.readers.groups import Groups

CONVENTION = "J is for spins of -1 and +1; the weight for variables of 0 and 1 is 4 J"
_CORRECTIONS = {
    "max": "adjusted against the largest difference in each permutation",
    "holm": "adjusted by Holm's method",
    "bonferroni": "adjusted by Bonferroni's method",
    "bh": "adjusted by Benjamini and Hochberg's method",
    "none": "not adjusted for the number of tests",
}
_MIN_SHOWN, _MAX_SHOWN, _WIDTH = 3, 20, 110


def report(groups: Groups, found: Comparison, options: dict[str, Any]) -> Result:
    names = np.array(groups.names, object)
    edges = _table({"a": names[found.pairs[:, 0]], "b": names[found.pairs[:, 1]]}, "J", found.edges)
    strengths = _table({"node": names[found.nodes]}, "strength", found.strengths)
    prevalence = _table({"node": names}, "share", found.prevalence)
    weights = edges.assign(weight01_1=4 * edges.J1, weight01_2=4 * edges.J2)
    record = {
        "statistic": found.statistic,
        "p_value": found.p_value,
        "critical_difference": found.critical_difference,
        "null": _null(found, options),
        "splits": "keeping prevalences" if found.shifted else "uniform",
        **{name: options[name] for name in ("method", "permutations", "correction")},
        "groups": groups.labels,
        "sizes": found.sizes,
        "rows_read": groups.rows_read,
        "paired": groups.paired,
        "nodes": groups.names,
        "not_compared": np.delete(names, found.nodes),
        "convention": f"{CONVENTION}. {groups.coding_note}",
        "edges": weights.to_dict("records"),
        "global_strength": {"strength1": found.strength[0], "strength2": found.strength[1], "p": found.strength_p},
        "node_strengths": strengths.to_dict("records"),
        "prevalence": prevalence.to_dict("records"),
    }

    def figures() -> Any:
        from nstar.figures import comparison

        return comparison

    def networks() -> Any:
        return figures().draw_both(groups.names, found.nodes, found.couplings, groups.labels)

    def differences() -> Any:
        flagged = found.pairs[found.edges.p_adjusted <= LEVEL]
        return figures().draw_test(
            groups.names, found.couplings, groups.labels, flagged, found.null_statistics, found.p_value
        )

    files = {
        "edges.csv": csv_file(lambda: weights),
        "strengths.csv": csv_file(lambda: strengths),
        "prevalence.csv": csv_file(lambda: prevalence),
        "methods.txt": lambda path: path.write_text(_methods(groups, found, options) + "\n", encoding="utf-8"),
        **figure_files("networks", networks),
        **figure_files("differences", differences),
    }
    return Result(record, _summary(groups, found, options, edges, strengths, prevalence), files)


def _table(labels: dict[str, np.ndarray], name: str, tests: Tests) -> pd.DataFrame:
    values = {f"{name}1": tests.first, f"{name}2": tests.second, "difference": tests.first - tests.second}
    return pd.DataFrame(labels | values | {"p": tests.p, "p_adjusted": tests.p_adjusted})


def _null(found: Comparison, options: dict[str, Any]) -> str:
    if options["null"] == "distributions":
        return (
            "The null is that both groups have the same distribution, prevalences included. The test is exact for it; "
            "a rejection means that the distributions differ, which may be in the fields alone."
        )
    how = (
        "Permutation is exact only for equal distributions, so the splits were drawn to keep each group's "
        "prevalences; the level is approximate."
        if found.shifted
        else "No prevalence seems to differ, so the splits were uniform, which is exact for equal distributions."
    )
    return f"The null is that both groups have the same couplings; their fields may differ. {how}"


def _summary(
    groups: Groups,
    found: Comparison,
    options: dict[str, Any],
    edges: pd.DataFrame,
    strengths: pd.DataFrame,
    prevalence: pd.DataFrame,
) -> str:
    sides = (f"{k + 1} = {label} ({found.sizes[k]:,} rows)" for k, label in enumerate(groups.labels))
    verdict = "a difference is found" if found.p_value <= LEVEL else "no difference is found"
    lines = [
        f"{'Paired groups' if groups.paired else 'Groups'}: {', '.join(sides)}. {groups.coding_note}.",
        f"{len(found.nodes)} variables, fitted by {options['method']} on {options['permutations']:,} permutations.",
        "",
        f"Largest difference in a coupling: {found.statistic:.4f}, p = {found.p_value:.3g}: {verdict} at the 5% level.",
        f"Global strength, the sum of |J|: {found.strength[0]:.3f} and {found.strength[1]:.3f}, "
        f"p = {found.strength_p:.3g}.",
    ]
    if found.p_value > LEVEL and math.isfinite(found.critical_difference):
        lines.append(
            "This does not show that the networks are equal: only an estimated difference above "
            f"{found.critical_difference:.3g} would have been found."
        )
    adjusted = _CORRECTIONS[options["correction"]]
    lines += _family(f"Couplings ({adjusted})", edges, _MIN_SHOWN)
    lines += _family("Node strengths", strengths, 0)
    lines += _family("Prevalences, tested apart as shares of +1 (adjusted by Holm's method)", prevalence, 0)
    notes = f"{_null(found, options)} The p-values of single edges and nodes are for that same null. {CONVENTION}."
    return "\n".join([*lines, "", textwrap.fill(notes, _WIDTH)])


def _family(title: str, tests: pd.DataFrame, fewest: int) -> list[str]:
    differing = int((tests.p_adjusted <= LEVEL).sum())
    ranked = tests.iloc[np.lexsort((-tests.difference.abs(), tests.p_adjusted))]
    shown = ranked.head(min(max(differing, fewest), _MAX_SHOWN))
    lines = ["", f"{title}: {differing} of {len(tests)} differ."]
    if len(shown):
        formats = dict.fromkeys(("p", "p_adjusted"), "{:.3g}".format)
        with pd.option_context("display.max_colwidth", None):
            lines.append(shown.to_string(index=False, float_format="{:.3f}".format, formatters=formats))
    return lines + [f"These are the first {len(shown)}; -o DIR writes all."] * (differing > len(shown))


def _methods(groups: Groups, found: Comparison, options: dict[str, Any]) -> str:
    settings = ", ".join(f"{name} {value}" for name, value in options.items())
    return (
        f"The Ising networks of {len(found.nodes)} binary variables in {groups.labels[0]} (n = {found.sizes[0]}) and "
        f"{groups.labels[1]} (n = {found.sizes[1]}) were compared with nstar {version('nstar')}, by a "
        f"{'paired ' * groups.paired}permutation test on the largest difference in a coupling ({settings}). Both were "
        f"refitted on every permutation, by {METHODS[options['method']].description}. The p-values of edges were "
        f"{_CORRECTIONS[options['correction']]}. {_null(found, options)} {groups.coding_note}. {CONVENTION}."
    )
