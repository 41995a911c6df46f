"""From the experiments' rows to the tables of the outputs."""

import pandas as pd


def gadgets(rows: pd.DataFrame) -> pd.DataFrame:
    parts = [
        "experiment == 'hardness-szk' and quantity == 'distance'",
        "experiment == 'hardness-szk-repair' and quantity == 'distance' and method != 'fixed start'",
        "experiment == 'hardness-pspace'",
        "experiment == 'hardness-conp' and (quantity != 'distance' or n == 20)",
    ]
    return pd.concat(map(rows.query, parts))


def diagnostics(rows: pd.DataFrame) -> pd.DataFrame:
    """Pass rates with the distance at the end of the runs, then the running R-hat with the distance throughout."""
    rows = rows[rows.side != "lower"]
    passes, running = (rows[rows.experiment == name] for name in ("hardness-passes", "hardness-running"))
    rates = passes[passes.quantity == "pass_rate"]
    at_end = passes[passes.quantity == "distance"].merge(rates[["point", "steps"]].drop_duplicates())
    return pd.concat([rates, at_end, running[running.quantity != "mixing_time"]])


def by_formula(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.pivot(index=["n", "formula"], columns="quantity", values="value").reset_index()


def circuits(rows: pd.DataFrame) -> pd.DataFrame:
    """One row for each number of variables."""
    each = by_formula(rows)
    each = each.assign(satisfiable=each.brute_force > 0, equal=each.brute_force == each.Z)
    table = each.groupby("n").agg(
        formulas=("formula", "size"),
        nodes=("nodes", "max"),
        greatest_degree=("degree", "max"),
        total_Z=("Z", "sum"),
        total_brute_force=("brute_force", "sum"),
        counts_equal=("equal", "sum"),
        calls=("calls", "max"),
        satisfiable=("satisfiable", "sum"),
        verified=("verified", "sum"),
        cpu_seconds=("cpu_seconds", "mean"),
    )
    return table.round({"cpu_seconds": 4}).reset_index()
