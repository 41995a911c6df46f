"""The phylogeny tables."""

import pandas as pd

_HISTOGRAMS, _TRACES = [16, 64, 256], [50, 100, 400]


def clustering(rows: pd.DataFrame) -> pd.DataFrame:
    shown = (rows.quantity == "share_of_sites") & rows.leaves.isin(_HISTOGRAMS)
    shown &= rows.slow_rate == rows.slow_rate.iloc[0]
    return rows[shown | (rows.quantity == "error")]


def recovery(rows: pd.DataFrame) -> pd.DataFrame:
    """Both measures for the main setting; for the others, the one that tells the methods apart."""
    shown = (rows.quantity == "robinson_foulds") == (rows.experiment == "phylogeny-few-pairs")
    return rows[shown | (rows.experiment == "phylogeny-joining")]


def close_pairs(rows: pd.DataFrame) -> pd.DataFrame:
    counts = rows.pivot_table(index=["shape", "leaves"], columns="quantity", values="value", sort=False)
    per_leaf = counts.div(counts.index.get_level_values("leaves"), axis=0).round(3)
    return counts.join(per_leaf.add_suffix("_per_leaf")).reset_index()


def mcmc_trap(rows: pd.DataFrame) -> pd.DataFrame:
    shown = rows.quantity.isin(["relaxation_time", "barrier"]) | (rows.quantity == "ell") & (rows.method == "mixture")
    chain = (rows.quantity == "switches") | (rows.quantity == "trace") & rows.samples.isin(_TRACES)
    return rows[shown | chain & (rows.counts == "ideal")]


def unidentifiable(rows: pd.DataFrame) -> pd.DataFrame:
    columns = ["example", "states", "topology", "thetas", "rival", "rival_thetas", "quantity", "value"]
    return rows.rename(columns={"method": "example"})[columns]
