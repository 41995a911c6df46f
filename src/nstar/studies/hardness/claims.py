"""What the talk's constructions do at finite size. The theorems are asymptotic and conditional: no run tests them."""

import math
from collections.abc import Iterator
from statistics import NormalDist

import pandas as pd

from nstar.studies.claim import Claim, Tables, at_least, at_most, close, verdict
from nstar.studies.hardness.tables import by_formula

_ROUNDING, _RATE_TOLERANCE, _ENOUGH_RUNS = 1e-12, 0.1, 100
_COMPARING = ("Gelman-Rubin", "rank R-hat", "ESS")
# Each case, what it shows, and the diagnostics that should notice.
_CASES = {
    "control": ("beta == 0.5", "Curie-Weiss runs that have mixed pass every diagnostic", ()),
    "one-phase": ("starts == 'aligned'", "Cold runs from one phase pass unless one of them leaves it", ()),
    "both-phases": (
        "beta == 1.5 and starts == 'opposed' and observable == 'magnetisation'",
        "Cold runs from both phases fail the diagnostics that compare chains, and no other",
        _COMPARING,
    ),
    "energy": ("observable == 'energy'", "Cold runs from both phases pass if the energy is recorded", ()),
    "needle": ("chain == 'needle'", "Runs that miss 99% of the mass pass every diagnostic", ()),
}


def claims(tables: Tables) -> Iterator[Claim]:
    yield from _resampling(tables["hardness-szk"], tables["hardness-szk-repair"])
    yield from _machine(tables["hardness-pspace"])
    yield from _hypercube(tables["hardness-conp"])
    yield from _diagnostics(tables["hardness-passes"])
    yield from _circuits(by_formula(tables["hardness-formulas"]))
    yield from _samples(tables["hardness-samples"])


def _by_method(rows: pd.DataFrame, quantity: str, *index: str) -> pd.DataFrame:
    return rows[rows.quantity == quantity].pivot(index=list(index), columns="method", values="value")


def _resampling(printed: pd.DataFrame, repaired: pd.DataFrame) -> Iterator[Claim]:
    curves, errors = _by_method(printed, "distance", "gap", "steps"), _by_method(printed, "formula_error", "gap").max()
    formula = "The SZK chain's distance at time t is (1/2) (1 - delta)^t TV(D0, D1)"
    statement = f"{formula}, from a start drawn from D0: largest error."
    yield close("hardness.szk.formula", statement, 0, errors["start from D0"], _ROUNDING)
    statement = f"{formula}, with no condition on the start: largest error from a fixed state."
    yield close("hardness.szk.any-start", statement, 0, errors["fixed start"], _ROUNDING, "erratum")
    statement = "From an extra state that jumps to D0, the formula holds one step late: largest error."
    yield close("hardness.szk.entry-state", statement, 0, errors["entry state"], _ROUNDING)
    statement = (
        "For distant laws the SZK chain is not within 2/3 at time 2n. From D0, its largest distance at any time."
    )
    yield at_least("hardness.szk.two-thirds", statement, 2 / 3, curves["start from D0"].max(), "erratum")

    n = repaired.last_step.iloc[0] // 2
    distances = _by_method(repaired, "distance", "gap", "steps")["start from D0"]
    repair = f"With delta = {repaired.delta.iloc[0]:g} and D0's share of the redraws {repaired.share.iloc[0]:g}"
    statement = f"{repair}, distant laws are not within 2/3 at time 2n = {2 * n}."
    yield at_least("hardness.szk.repair-far", statement, 2 / 3, distances[repaired.gap.max(), 2 * n])
    statement = f"{repair}, close laws are within 1/3 at time n = {n}."
    yield at_most("hardness.szk.repair-close", statement, 1 / 3, distances[repaired.gap.min(), n])
    slowest = repaired.value[repaired.quantity == "mixing_time"].max()
    yield at_most("hardness.szk.repair-promise", f"{repair}, the mixing time is at most n^2.", float(n**2), slowest)


def _machine(rows: pd.DataFrame) -> Iterator[Claim]:
    times = _by_method(rows, "mixing_time", "weight", "bits")
    slopes = (times.loc[1e6] / times.loc[1e4]).map(math.log10) / 2
    for method, slope, growth in (("accepts", 0, "flat"), ("rejects", 1, "linear")):
        statement = f"If the machine {method}, the mixing time is {growth} in w: the worst log-log slope, 1e4 to 1e6."
        worst = slopes[method][(slopes[method] - slope).abs().idxmax()]
        yield close(f"hardness.pspace.{method}", statement, slope, worst, 0.01)


def _hypercube(rows: pd.DataFrame) -> Iterator[Claim]:
    times, distances = _by_method(rows, "mixing_time", "n"), _by_method(rows, "distance_at_2T", "n").loc[12:]
    when = "at twice the time T by which, with no solution, every start is within 1/3"
    statement = f"For n >= 12, the coNP chain started at its one solution is at distance 2/3 or more {when}."
    yield at_least("hardness.conp.gap", statement, 2 / 3, distances["from solution"].min())
    statement = "For n >= 12, a start at the antipode shows nothing: its distance at 2T is at most 1/3."
    yield at_most("hardness.conp.antipode", statement, 1 / 3, distances["from antipode"].max())
    statement = "The time to within 1/3, from each start that we follow, keeps the promise of n^6: the largest ratio."
    yield at_most("hardness.conp.promise", statement, 1, (times.max(axis=1) / times.index**6).max())


def _diagnostics(rows: pd.DataFrame) -> Iterator[Claim]:
    for name, (where, finding, noticing) in _CASES.items():
        case = rows.query(where)
        rates = case[case.quantity == "pass_rate"].set_index("diagnostic")
        distance = case.value[(case.method == "one run") & (case.steps == rates.steps.iloc[0])].iloc[0]
        # Geweke's is a test at the 5% level; the others pass nearly always on what looks stationary.
        expected = pd.Series({each: 0 if each in noticing else 0.95 if each == "Geweke" else 1 for each in rates.index})
        if name == "one-phase":
            # Unless a run changes phase. Each of the four is still in its first with chance 1/2 + its distance.
            expected[list(_COMPARING)] = (0.5 + distance) ** 4
        errors = (rates.value - expected).abs().round(12)
        worst = errors.idxmax()
        agrees = True if errors[worst] <= _RATE_TOLERANCE else False if rates.trials[worst] >= _ENOUGH_RUNS else None
        statement = f"{finding}. The pass rate that is furthest from this: {worst}."
        values = expected[worst], rates.value[worst], _RATE_TOLERANCE
        yield Claim(f"hardness.diagnostics.{name}", statement, *values, verdict(agrees))
        label = f"hardness.diagnostics.{name}.distance"
        if name == "control":
            yield at_most(label, "The control runs end at stationarity: the exact distance.", 1e-9, distance)
        else:
            least = 0.989 if name == "needle" else 1 / 3
            yield at_least(label, "Each of those runs ends far from stationarity: the exact distance.", least, distance)


def _circuits(each: pd.DataFrame) -> Iterator[Claim]:
    yield at_most("hardness.circuits.degree", "A circuit's field has degree at most 3.", 3, each.degree.max())
    yield at_most("hardness.circuits.alphabet", "No node has more than 4 states.", 4, each.states.max())
    small, satisfiable = each[each.Z_elimination.notna()], each.brute_force > 0
    sized = (each.nodes == each.n + 6 * each.clauses) & (each.edges == 9 * each.clauses - 1)
    for name, finding, agree in (
        ("size", "With n variables and m clauses the field has n + 6m nodes and 9m - 1 edges", sized),
        ("count", "The field's Z is the number of solutions", each.brute_force == each.Z),
        ("elimination", "Variable elimination finds that Z too", small.Z_elimination == small.brute_force),
        ("calls", "The reduction calls the distinguisher n times", each.calls == each.n),
        ("recovery", "It recovers a solution of every satisfiable formula", each.verified[satisfiable] == 1),
        ("refusal", "It offers none for an unsatisfiable formula", each.answered[~satisfiable] == 0),
    ):
        statement = f"{finding}: exceptions among {len(agree)} formulas."
        yield close(f"hardness.circuits.{name}", statement, 0, (~agree).sum() if len(agree) else math.nan, 0)


def _samples(rows: pd.DataFrame) -> Iterator[Claim]:
    exact = rows[rows.side == "exact"].set_index(["pair", "tv"]).value
    tv, error = rows.tv.min(), rows.error.iloc[0]
    for pair, power, constant in (
        ("symmetric", 2, NormalDist().inv_cdf(error) ** 2),
        ("one_sided", 1, -math.log(2 * error)),
    ):
        statement = f"The {pair.replace('_', '-')} pair needs about c / TV^{power} samples: c at TV = {tv:g}."
        yield close(f"hardness.samples.{pair}", statement, constant, exact[pair, tv] * tv**power, 0.02)
    statement = "At TV = 1, as in the hard instances, one sample is enough: the obstacle is computation."
    yield close("hardness.samples.one", statement, 1, exact[:, 1].max(), 0)
