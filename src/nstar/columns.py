"""The columns of results. Standard library only: the Snakefile imports this."""

# What is said of one value. The other columns of its row label it.
RESULT_COLUMNS = ["quantity", "side", "value", "low", "high", "stderr", "trials", "errors", "censored", "reason"]
# No option of a method may have one of these names.
RESERVED_COLUMNS = ["experiment", "point", "method", "samples", "n_star", "n_low", "n_high", *RESULT_COLUMNS]
