import pandas as pd
import pytest

from nstar.measure.crossing import Target
from nstar.pipeline.claims import lower_bounds_hold
from nstar.studies.change import audit, ensemble, errata, least_cost, one_edge, regimes

HALF = Target(0.5, "risk_sum", rising=False)


def by(field, bounds):
    return {getattr(bound, field): bound.value for bound in bounds}


@pytest.mark.parametrize(
    ("weight", "flat", "turn"), [(0.1, 836.7, 76), (0.2, 216.4, 38), (0.5, 42.73, 19), (1, 18.08, 14)]
)
def test_where_theorem_2_takes_over(weight, flat, turn):
    point = {"along": "degree", "held": weight, "first": 2, "last": 300, "count": 2, "nodes": 10**6, "changes": 4}
    found = by("method", regimes.bounds(point))
    assert (found["Theorem 1"], found["crossover"]) == (pytest.approx(flat, rel=3e-4), turn)


@pytest.mark.parametrize(("degree", "least"), [(20, 131.07), (50, 992.74), (100, 3799.3), (1000, 242161)])
def test_the_least_cost(degree, least):
    found = by("quantity", least_cost.bounds({"nodes": 10**12, "degree": degree, "changes": 4}))
    assert found["n_min"] == pytest.approx(least, rel=5e-5)


def test_the_optimal_sizes_for_one_edge():
    sizes = [next(one_edge.bounds({"degree": d, "weight": 0.25}, HALF)).value for d in range(3, 14, 2)]
    assert sizes == [31, 39, 78, 219, 646, 1817]


def test_the_audit_finds_the_tightest_known_points():
    assert next(audit.bounds({"steps": 2})).value == pytest.approx(1.036, abs=5e-4)
    tightest = audit.least_ratio("", audit.clique_ratios(22, 8, [0.31446], 6))
    assert (round(tightest.value, 2), tightest.columns["nodes"], tightest.columns["changes"]) == (3.36, 91, 29)


def test_the_errata():
    found = by("quantity", errata.bounds({"nodes": 10**6, "degree": 20, "changes": 4, "weight": 0.5}))
    assert (found["short_holes_floor"], found["short_holes_ceiling"]) == (990, 490)
    assert (found["gap_excess_rate"], found["flat_branch_ends"]) == pytest.approx((2, 2.94), abs=0.005)
    assert found["roomy_hole_ratio"] < 1 < found["literal_over_learning"]


@pytest.mark.parametrize(("n_star", "verdict"), [(332, "holds"), (150, "differs")])
def test_a_size_planted_below_a_bound_is_caught(n_star, verdict):
    point = {"ensemble": "matching", "nodes": 1000, "degree": 1, "changes": 1, "weight": 0.2}
    rows = [(each.method, each.side, each.value, None) for each in ensemble.bounds(point, None, HALF)]
    rows = pd.DataFrame(
        [*rows, ("optimal", "measured", n_star, n_star + 2)], columns=["method", "side", "value", "high"]
    )
    rows = rows.assign(experiment="planted", point=0, quantity="n_star", stderr=float("nan"), trials=100)
    assert lower_bounds_hold("change", [rows])[0].verdict == verdict
