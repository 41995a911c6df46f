"""What Dutt, Lokhov, Vuffray and Misra state or publish, against this run."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from nstar.studies.claim import Claim, Tables, at_least, at_most, close, verdict
from nstar.studies.dynamics.neurons import SIMULATED

_COUPLING_FIGURES = [
    f"dynamics-{regime}-{graph}" for regime in ("trajectory", "restarts") for graph in ("lattice", "regular")
]
_POINT_FACTOR, _CURVE_FACTOR = 1.8, 1.4
_EXPONENT_TOLERANCE = {"T": 0.5, "M": 0.1}
_MIN_POINTS = 4


def claims(tables: Tables) -> Iterator[Claim]:
    sizes = pd.concat([tables[name] for name in _COUPLING_FIGURES], ignore_index=True)
    yield from _published_points(sizes, tables["dynamics-penalty"], tables["dynamics-active"])
    yield from _exponents(tables["dynamics-exponents"])
    yield from _sampler(sizes)
    statement = "The authors' rule of 45 successes in a row stops near our target success rate."
    yield close("dynamics.streak", statement, 0.97, tables["streak"].value.mean(), 0.02)
    yield from _active(tables["dynamics-active"])
    yield from _fewer_samples(tables["dynamics-fewer-samples"])
    yield from _recording(tables["dynamics-neurons"])


def _comparable(table: pd.DataFrame) -> pd.DataFrame:
    """Published points that we ran too, with ours over theirs. A censored n* agrees with nothing."""
    table = table[table.published.notna() & (table.at_start == 0) & table.trials.notna()]
    return table.assign(log_ratio=np.log(table.n_star / table.published).fillna(np.inf))


def _published_points(sizes: pd.DataFrame, penalty: pd.DataFrame, active: pd.DataFrame) -> Iterator[Claim]:
    sizes, penalty, active = map(_comparable, (sizes, penalty, active[active.regime == "active"]))
    ratios = pd.concat([sizes, penalty, active]).log_ratio
    statement = f"Share of the {len(ratios)} published m* that we rerun and match within a factor {_POINT_FACTOR}."
    yield at_least("dynamics.points", statement, 0.9, (ratios.abs() <= math.log(_POINT_FACTOR)).mean())
    for kind, table in (("curve", sizes), ("curve", active), ("penalty", penalty)):
        for (graph, regime, method), curve in table.groupby(["graph", "regime", "method"], sort=False):
            ratio = math.exp(curve.log_ratio.mean())
            agrees = 1 / _CURVE_FACTOR <= ratio <= _CURVE_FACTOR if len(curve) >= _MIN_POINTS else None
            against = "beta" if kind == "curve" else "the penalty"
            statement = f"Geometric mean of our m* over the published, against {against}: {graph}, {regime}, {method}."
            name = f"dynamics.{kind}.{graph}.{regime}.{method}".replace(" ", "-")
            yield Claim(name, statement, 1, ratio, f"factor {_CURVE_FACTOR}", verdict(agrees))


def _exponents(table: pd.DataFrame) -> Iterator[Claim]:
    for row in table[table.published.notna()].itertuples():
        yield close(
            f"dynamics.exponent.{row.graph}.{row.regime}.{row.method}",
            f"The exponent k in m* ~ exp(k beta d) on the published range: {row.graph}, {row.regime}, {row.method}.",
            row.published,
            row.exponent if row.whole_range else math.nan,
            _EXPONENT_TOLERANCE[row.regime],
        )
    for (regime, method), curves in table[table.theorem.notna()].groupby(["regime", "method"], sort=False):
        statement = f"The largest measured exponent of {method} in regime {regime} is below the theorem's."
        yield at_most(f"dynamics.theorem.{regime}.{method}", statement, curves.theorem.max(), curves.exponent.max())
    cold = table[table.graph.isin(["lattice_ferro", "lattice_impurity"]) & table.regime.isin(["T", "M"])]
    family = cold.sampler.str.removesuffix("_sweep")
    for (graph, sampler), curves in cold.groupby(["graph", family], sort=False):
        # A curve of one point, as on the quick grid, has no exponent.
        by_regime = curves.pivot(index="method", columns="regime", values="exponent").reindex(columns=["T", "M"])
        statement = f"Restarts give an exponential reduction: the least k(T) - k(M) on {graph} with {sampler} updates."
        yield at_least(f"dynamics.reduction.{graph}.{sampler}", statement, 2.5, (by_regime["T"] - by_regime["M"]).min())


def _sampler(sizes: pd.DataFrame) -> Iterator[Claim]:
    point = ["graph", "regime", "method", "beta"]
    both = sizes[sizes.sampler == "glauber"][[*point, "n_star"]].merge(
        _comparable(sizes)[[*point, "published", "log_ratio"]]
    )
    near = (np.log(both.n_star / both.published).abs() <= math.log(_POINT_FACTOR)).mean()
    metropolis = (both.log_ratio.abs() <= math.log(_POINT_FACTOR)).mean()
    statement = (
        f"The published m* are for Glauber dynamics: share of {len(both)} points within a factor {_POINT_FACTOR} "
        f"under Glauber updates (under Metropolis updates it is {metropolis:.2f})."
    )
    yield at_least("dynamics.sampler", statement, 0.9, near, "erratum" if metropolis >= 0.9 else "differs")


def _active(table: pd.DataFrame) -> Iterator[Claim]:
    sizes = table.pivot_table(index="beta", columns=["regime", "sampler"], values="n_star")
    saving = {
        sampler: 1 - (sizes["active", "glauber"] / sizes["M", sampler]).mean() for sampler in ("metropolis", "glauber")
    }
    if len(sizes) < _MIN_POINTS:
        saving = dict.fromkeys(saving, math.nan)
    statement = "Mean saving of active learning (Glauber) against the published baseline, passive Metropolis."
    yield close("dynamics.active.published-baseline", statement, 0.47, saving["metropolis"], 0.12)
    statement = "Choosing the states saves 47%: the mean saving against passive learning with the same Glauber updates."
    yield close("dynamics.active.same-sampler", statement, 0.47, saving["glauber"], 0.12, "erratum")
    statement = "With one sampler for both, no saving from active learning is detected."
    yield close("dynamics.active.no-saving", statement, 0, saving["glauber"], 0.2)


def _fewer_samples(table: pd.DataFrame) -> Iterator[Claim]:
    """Our own statements. A censored n* takes the end of its interval that is worse for `joint`."""
    table = table.assign(size=table.n_star.fillna(table.n_high.where(table.method == "joint", table.n_low)))
    sizes = table.pivot_table(index=["graph", "regime", "beta"], columns="method", values="size")
    published = np.log(sizes.joint / sizes[["D-RISE", "D-RPLE"]].min(axis=1))
    if published.groupby(["graph", "regime"]).size().min() < 2:
        # The quick grid has only each curve's warmest point, where the gain is least.
        published *= math.nan
    statement = "Ours: geometric mean of n* of joint over the better of D-RISE and D-RPLE at the published penalties."
    yield at_most("dynamics.joint.published", statement, 0.5, math.exp(published.mean()))
    statement = "Ours: the same ratio on the curve where it is largest."
    yield at_most(
        "dynamics.joint.worst-curve", statement, 1.1, math.exp(published.groupby(["graph", "regime"]).mean().max())
    )
    retuned = np.log(sizes.joint / sizes.drop(columns="joint").min(axis=1)).mean()
    statement = "Ours: the same ratio against the best of the published and the retuned penalties."
    yield at_most("dynamics.joint.retuned", statement, 1, math.exp(retuned) if "D-RISE retuned" in sizes else math.nan)


def _recording(table: pd.DataFrame) -> Iterator[Claim]:
    """The simulated recording has a known answer; the retina has the published one."""
    errors = table[table.quantity == "frobenius_error"].set_index("method").value
    gain = errors["D-RISE"] / errors["fields only"]
    if (table.recording == SIMULATED).any():
        statement = "D-RISE predicts the simulated recording's correlations better than fields alone: ratio of errors."
        yield at_most("dynamics.recording.simulated", statement, 1, gain)
        return
    couplings = table[(table.method == "D-RISE") & (table.quantity == "coupling")].value
    statement = "Couplings of the retina recording that are larger than 0.0125."
    yield close("dynamics.recording.couplings", statement, 211, (couplings.abs() > 0.0125).sum(), 0)
    statement = "The predicted correlations are evidence for the couplings: error of D-RISE over that of fields alone."
    yield at_most("dynamics.recording.correlations", statement, 1, gain, "erratum")
