"""What Krishnamurthy's lecture states, against this run."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from nstar.studies.claim import STANDARD_ERRORS, Claim, Tables, at_least, at_most, close
from nstar.studies.series import exponent, values_along


def claims(tables: Tables) -> Iterator[Claim]:
    printed = tables["minimax-printed"]
    yield from _two_points(tables["minimax-inequalities"], printed)
    yield from _one_dimension(tables["minimax-one-mean"], printed)
    yield from _fano(tables["minimax-fano"], tables["minimax-dimension"], printed)
    yield from _classification(tables["minimax-thresholds"], tables["minimax-labellings"])
    yield from _uniformity(tables["minimax-uniformity"])


def _two_points(table: pd.DataFrame, printed: pd.DataFrame) -> Iterator[Claim]:
    exact = _exact(table, "Neyman-Pearson")
    yield _attains("minimax.neyman-pearson", "Lemma 3: the best test's two errors add up to 1 - TV", table, exact)
    statement = "Lemma 4 (Pinsker): the least of 1 - TV minus 1 - sqrt(KL / 2), between two normal laws."
    yield at_least("minimax.pinsker", statement, 0, (exact - _exact(table, "Pinsker")).min())
    statement = "Pinsker's constant 1/2 is the best one with natural logarithms: TV^2 / KL for nearly fair coins."
    yield close("minimax.pinsker-constant", statement, 0.5, _value(printed, "tv_squared_over_kl"), 1e-4)

    kl = _value(printed, "kl") * table["mean"].iloc[0] ** 2
    statement = (
        "Theorem 6 with KL outside the root, as printed: the least of the exact average error minus that bound. "
        "The root must cover KL, as it does in Example 3."
    )
    margin = exact / 2 - (1 - np.sqrt(exact.index.to_numpy() / 2) * kl) / 2
    yield at_least("minimax.theorem-6", statement, 0, margin.min(), "erratum")
    risk = exact.iloc[-1]
    statement = (
        "The proof of Lemma 3 swaps the labels, and equates P0(test != 1) + P1(test != 0) with 1 - P1(A) + P0(A): "
        "both sides for the best test at the strongest signal. The lemma stands."
    )
    yield close("minimax.lemma-3-labels", statement, risk, 2 - risk, 1e-9, "erratum")
    statement = (
        "The proof of Proposition 1 takes an estimate within delta, ends included, to single out one point of a "
        "2 delta packing: the most points that near to one word of 8 bits, for delta = 2. The proposition stands."
    )
    yield at_most("minimax.proposition-1-ties", statement, 1, _value(printed, "most_within_2"), "erratum")


def _one_dimension(table: pd.DataFrame, printed: pd.DataFrame) -> Iterator[Claim]:
    def constant(method: str) -> float:
        curve = _exact(table, method)
        return float((curve * curve.index).mean())

    statement = "Example 3: two points give the lower bound 1 / (16 n); n times the bound."
    yield close("minimax.one-sixteenth", statement, 1 / 16, constant("two points, as in the lecture"), 1e-9)
    statement = "Example 3 gives the KL of N(-mu, 1) from N(mu, 1) as mu^2 / 2: at mu = 1. Its next line is right."
    yield close("minimax.gaussian-kl", statement, 0.5, _value(printed, "kl"), 1e-9, "erratum")
    statement = (
        "Example 3 sets out to maximise its bound and takes mu sqrt(n) = 1/2: the maximiser, "
        f"which gives {constant('two points, Pinsker'):.6f} / n."
    )
    yield close("minimax.best-mean", statement, 0.5, _value(printed, "best_signal"), 1e-4, "erratum")

    tail = printed[printed.quantity == "tail"].pivot(index="z", columns="method", values="value")
    statement = (
        "The sample mean misses by eps with chance at most 2 exp(-2 n eps^2): the true chance at eps sqrt(n) = 2. "
        f"That bound is for variables in [0, 1], and fails here from {_value(printed, 'fails_from'):.4f} on."
    )
    yield at_most("minimax.tail", statement, tail["as printed"][2], tail["sample mean"][2], "erratum")
    statement = "The tail bound 2 exp(-n eps^2 / 2) holds instead: the largest ratio of the true chance to it."
    yield at_most("minimax.tail-corrected", statement, 1, (tail["sample mean"] / tail.corrected).max())
    statement = "The sample mean is optimal up to logarithmic factors, and needs none: its squared error is 1 / n"
    yield _attains("minimax.no-logarithms", statement, table, _exact(table, "sample mean"))


def _fano(forms: pd.DataFrame, dimensions: pd.DataFrame, printed: pd.DataFrame) -> Iterator[Claim]:
    errors = forms[forms.side != "measured"].pivot(index=["hypotheses", "samples"], columns="method", values="value")
    steps = np.diff(errors[["Fano, weak, pairwise", "Fano, weak", "Fano, sharp", "best rule"]], axis=1)
    statement = "Lemma 7: pairwise <= weak <= sharp form <= the least error; the smallest step along this chain."
    yield at_least("minimax.fano", statement, 0, steps.min().round(9) + 0.0)
    statement = "The second form of Lemma 7 says nothing about two hypotheses: its largest value."
    yield at_most("minimax.fano-two", statement, 0, errors["Fano, weak"][2].max())
    statement = (
        "The second form of Lemma 7 restates the first, which allows any prior: the least error for 16 equal laws, "
        "one with prior 0.85. That form needs a uniform prior."
    )
    weak, least = _value(printed, "risk_average"), _value(printed, "error_under_uneven_prior")
    yield at_least("minimax.fano-prior", statement, weak, least, "erratum")

    fano = _exact(dimensions, "Fano, centre", "dimension")
    statement = f"Two points do not suffice in high dimension: Fano's bound over theirs at d = {fano.index[-1]}."
    ratio = fano / _exact(dimensions, "two points, exact TV", "dimension")
    yield at_least("minimax.dimension", statement, 1, ratio.iloc[-1])
    statement = "Fano's method finds the rate d / n: the exponent of d in its bound, from d = 64 on."
    yield close("minimax.dimension-rate", statement, 1, exponent(fano[fano.index >= 64]), 0.1)


def _classification(thresholds: pd.DataFrame, labellings: pd.DataFrame) -> Iterator[Claim]:
    midpoint = _exact(thresholds, "midpoint")
    statement = "Example 1 on thresholds: the midpoint's risk has the rate of the two-point bound; their largest ratio."
    yield at_most("minimax.thresholds", statement, 2 * math.e, (midpoint / _exact(thresholds, "two points")).max())
    statement = "Pinsker's inequality says nothing about Example 1, where KL is infinite: its largest bound."
    yield at_most("minimax.infinite-kl", statement, 0, _exact(thresholds, "Pinsker").max())
    for masses, table in labellings.groupby("masses", sort=False):
        statement = f"Example 1 on all labellings, {masses} masses: a coin on unseen points meets Assouad's bound"
        yield _attains(f"minimax.labellings.{masses}", statement, table, _exact(table, "Assouad"))
    skewed = labellings[(labellings.masses == "skewed") & (labellings.side == "measured")]
    statement = (
        "Section 2 gives the risk of ERM as O(log |H| / eps), in which n does not appear: the exponent of n in "
        "the measured risk. That formula is the sample size; the risk is O(log |H| / n)."
    )
    yield close("minimax.erm-rate", statement, 0, exponent(skewed.set_index("samples").value), 0.1, "erratum")


def _uniformity(table: pd.DataFrame) -> Iterator[Claim]:
    sizes = table.pivot(index="cells", columns="method", values="n_star")
    lower = table.drop_duplicates("cells").set_index("cells")
    for name, curve, expected, statement in (
        ("two-points", lower["lower: two points, exact TV"], 0, "Two points are not sharp for uniformity"),
        ("mixture", lower["lower: mixture"], 0.5, "Le Cam's method is sharp once the alternative is a mixture"),
        ("collision", sizes.collision, 0.5, "The collision tester has the mixture bound's rate"),
    ):
        statement += ": the exponent of the number of cells."
        yield close(f"minimax.uniformity.{name}", statement, expected, round(exponent(curve), 9) + 0.0, 0.1)


def _exact(table: pd.DataFrame, method: str, x: str = "samples") -> pd.Series:
    return values_along(table[table.side != "measured"], x, method=method)


def _value(printed: pd.DataFrame, quantity: str) -> float:
    return printed.value[printed.quantity == quantity].item()


def _attains(id: str, statement: str, table: pd.DataFrame, exact: pd.Series) -> Claim:
    measured = table[table.side == "measured"].set_index("samples")
    gap = ((measured.value - exact[measured.index]) / measured.stderr).abs().max()
    return at_most(id, f"{statement}; the largest gap, in standard errors.", STANDARD_ERRORS, gap)
