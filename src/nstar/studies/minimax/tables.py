"""The minimax tables that need a column of their own."""

import numpy as np
import pandas as pd


def against_signal(rows: pd.DataFrame) -> pd.DataFrame:
    """Gaussian testing risks depend on the mean and the size only through mean sqrt(n)."""
    rows = rows.copy()
    rows.insert(rows.columns.get_loc("quantity"), "signal", rows["mean"] * np.sqrt(rows.samples))
    return rows


def times_samples(rows: pd.DataFrame) -> pd.DataFrame:
    scaled = {column: rows[column] * rows.samples for column in ("value", "low", "high", "stderr")}
    return rows.assign(**scaled, quantity="samples_times_" + rows.quantity)
