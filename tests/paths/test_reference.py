"""Values from enumeration, closed forms and independent simulations."""

import math
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.special import logsumexp
from support import ROOT, assert_follows, reference

from nstar.paths import average, decoding, predictability, quadratic
from nstar.paths.bayes import streamed_log_ratio
from nstar.paths.detection import detect
from nstar.paths.families import FAMILIES
from nstar.paths.glrt import largest_sum
from nstar.paths.intersections import Environments, orthant_pairs, overlap_law, tree_pairs, uniform_pairs
from nstar.paths.layout import lattice, strip
from nstar.paths.renormalised import Renormalised
from nstar.paths.tree import TreeTest
from nstar.paths.walks import draw_paths, hm_chances, hm_levels, named_path
from nstar.studies.paths import detectors, threshold

# The reference's names, as our test and method.
TESTS = {
    "glrt": ("glrt", "GLRT"),
    "bayes": ("bayes", "Bayes"),
    "bayes_polya": ("bayes_polya", "Polya Bayes"),
    "Q": ("quadratic", "Q"),
    "P2": ("renormalised", "P2"),
    "P3": ("renormalised", "P3"),
}


def field_of(layout, c):
    i, k = layout.coordinates(np.arange(layout.size))
    return ((c[0] * i * i + c[1] * k * k + c[2] * i * k + c[3] * i + c[4] * k + c[5]) % 1009 - 504) / 256


def lattice_of(entry):
    return lattice(entry["inputs"]["n"], entry["inputs"]["a"])


def agree(entry, found):
    """Every value of the entry must be found."""
    expected = entry["value"] if isinstance(entry["value"], dict) else {"": entry["value"]}
    found = found if isinstance(found, dict) else {"": found}
    for name, value in expected.items():
        assert found[name] == pytest.approx(value, rel=entry["rtol"], abs=entry["rtol"] * (entry["rtol"] < 1e-3)), name


@reference("paths", "statistics")
def test_statistics(entry):
    layout, mu = lattice_of(entry), entry["inputs"]["mu"]
    field = field_of(layout, entry["inputs"]["array"])
    found = {
        "W": layout.first,
        "nodes": layout.size,
        "paths": layout.first * (layout.left + layout.right + 1) ** (layout.rows - 1),
        "was": average.weighted_average(layout, field),
        "glrt": largest_sum(layout, field),
        "glrt_path_k": decoding.best_path(layout, field).tolist(),
        "T": quadratic.Quadratic(layout, dtype=float)(field),
        "T_iso": quadratic.Quadratic(layout, isotropic=True, dtype=float)(field),
        "posterior_middle_row": decoding.posterior(layout, field, mu)[layout.rows // 2][
            : layout.widths[layout.rows // 2]
        ],
    }
    for prior in ("uniform", "polya")[: 1 + (layout.first == 1)]:
        found[f"log_L_{prior}"] = exact = decoding.log_ratio(layout, field, mu, prior)
        assert streamed_log_ratio(layout, field, mu, mu * mu / 2, prior) == pytest.approx(exact, abs=1e-5)
    agree(entry, found)


@reference("paths", "polynomial")
def test_polynomial(entry):
    layout, inputs = lattice_of(entry), entry["inputs"]
    field, forms = field_of(layout, inputs["array"]), Renormalised(layout, (inputs["b1"], inputs["b2"]), float)
    first = quadratic.Quadratic(layout, dtype=float)(field) / math.sqrt(quadratic.null_variance(layout))
    sites = {"sites_after_b1": len(forms.fine.u), "sites_after_b2": len(forms.coarse.u)}
    agree(entry, dict(zip(("P1", "P2", "P3"), [first, *forms(field)], strict=True)) | sites)


@reference("paths", "T_moments")
def test_quadratic_moments(entry):
    layout = lattice_of(entry)
    form, variance = quadratic.Quadratic(layout, dtype=float), quadratic.null_variance(layout)
    matrix = np.array([form.gradient(np.array([node])) for node in range(layout.size)])
    found = {"var0": variance, "m": quadratic.unit_mean(layout.rows)}
    found["skewness0"] = np.sum(matrix @ matrix * matrix) / variance**1.5
    for name in ("edge", "zigzag", "bend", "diagonal"):
        found[f"v_{name}"] = form.added_variance(layout.nodes(named_path(name, layout)))
    agree(entry, found)


@reference("paths", "was")
def test_weighted_average(entry):
    layout, alpha = lattice_of(entry), entry["inputs"]["alpha"]
    power = average.power(layout, entry["inputs"]["mu"], alpha)
    agree(entry, {"power": power, "mu95": average.critical_signal(layout, alpha, 0.95)})


@reference("paths", "second_moment_uniform")
def test_second_moment(entry):
    layout = lattice_of(entry)
    pairs, n = uniform_pairs(layout), layout.rows
    found = {"M2": math.exp(pairs.log_moment(entry["inputs"]["mu"])), "mu_lb": pairs.least_signal(0.05, 0.95)}
    if layout.first == 1:
        found["pmf_N_from_0"] = overlap_law(n)
    elif "pmf_N_from_0" in entry["value"]:
        # The moment is a polynomial in exp(mu^2), whose coefficients are the law of N.
        weights = np.linspace(1, 4, n + 1)
        moments = [math.exp(pairs.log_moment(math.sqrt(math.log(weight)))) for weight in weights]
        found["pmf_N_from_0"] = np.polyfit(weights, moments, n)[::-1]
    agree(entry, found)


@reference("paths", "hm_prior")
def test_low_predictability_prior(entry):
    n, mu, rng = entry["inputs"]["n"], entry["inputs"]["mu"], np.random.default_rng(1)
    ends = draw_paths("hm", lattice(n), 100_000, rng)[:, -1]
    assert_follows(np.bincount(ends, minlength=n), entry["value"]["pmf_last_k"])
    moments = np.exp(Environments(hm_chances(n, 100_000, rng).reshape(-1, 2, n - 1)).log_moments(mu))
    assert abs(moments.mean() - entry["value"]["M2"]) < 4 * moments.std() / math.sqrt(len(moments))


@reference("paths", "hm_mu_lb")
def test_low_predictability_bound(entry):
    n = entry["inputs"]["n"]
    pairs = Environments(hm_chances(n, 1000, np.random.default_rng(1)).reshape(-1, 2, n - 1))
    agree(entry, pairs.least_signal(0.05, 0.95))


@reference("paths", "tree_second_moment")
def test_tree_moment(entry):
    agree(entry, math.exp(tree_pairs(entry["inputs"]["n"]).log_moment(entry["inputs"]["mu"])))


@reference("paths", "tree_glrt")
def test_tree(entry):
    test = TreeTest(**entry["inputs"])
    agree(entry, {"critical": test.critical, "mu95": test.critical_signal(0.95)})


@reference("paths", "second_moment_dimension")
def test_dimension(entry):
    inputs = entry["inputs"]
    agree(entry, math.exp(orthant_pairs(inputs["n"], inputs["D"]).log_moment(inputs["mu"])))


@reference("paths", "family_lambda")
def test_family(entry):
    family = FAMILIES[entry["inputs"]["family"]]
    assert family.null_mean == entry["inputs"]["mean0"]
    agree(entry, family.second_moment(entry["inputs"]["mean1"]))
    assert family.mean(math.sqrt(math.log(entry["value"]))) == pytest.approx(entry["inputs"]["mean1"])


@reference("paths", "intersection_tail")
def test_intersection_tail(entry):
    n, block, k = (entry["inputs"][name] for name in ("n", "B", "k"))
    profile = predictability.uniform_profile(n)
    found = {
        "theta": predictability.theta(profile, block),
        "bound": predictability.tail_bound(profile, block, k).value,
        "tail_zigzag": predictability.uniform_tail(named_path("zigzag", lattice(n)), k)[k],
        "tail_two_walks": overlap_law(n)[k + 1 :].sum(),
    }
    agree(entry, found)


@reference("paths", "user_array")
def test_user_array(entry):
    inputs = entry["inputs"]
    layout = strip(inputs["R"], inputs["C"])
    array = layout.unpack(field_of(layout, inputs["array"]))
    options = {"max_step": inputs["max_step"], "standardise": "none", "null": "gaussian", "resamples": 1, "rng": 0}
    best, bayes = detect(array, **options), detect(array, statistic="bayes", mu=inputs["mu"], **options)
    agree(entry, {"glrt": best.statistic, "path": best.path.tolist(), "log_L": bayes.statistic})


def matches(expected, value, stderr):
    return abs(value - expected["mu95"]) <= 3 * math.hypot(expected["se"], stderr) + 0.01 * expected["mu95"]


@reference("paths", "threshold_monte_carlo")
def test_thresholds(entry):
    """Small lattices are simulated here. Large ones take minutes, and are read from the paper scale's results."""
    n, a = entry["inputs"]["n"], entry["inputs"]["a"]
    rows = simulated(entry) if n <= 256 else from_paper_scale(n, a)
    for expected in entry["value"]:
        row = rows[(rows.method == TESTS[expected["test"]][1]) & (rows.path == expected["path"])].iloc[0]
        assert matches(expected, row.value, row.stderr), (expected, row.value, row.stderr)


def simulated(entry):
    point = {"family": "gaussian", "fields": 400, "goal": 0.95, "curve_to": 0, "curve_step": 1} | entry["inputs"]
    rng, rows = np.random.default_rng(1), []
    task = next(threshold.draw(point, rng)).data
    wanted = pd.DataFrame([(*TESTS[each["test"]], each["path"]) for each in entry["value"]], columns=[*"tmp"])
    for test, group in wanted.groupby("t"):
        answer = detectors.estimate(task, test, " ".join(group.p.unique()))
        rows += [{"method": group.m.iloc[0]} | row for row in threshold.summarise([answer], point, rng)]
    return pd.DataFrame(rows).query("quantity == 'critical_signal'")


def from_paper_scale(n, a):
    file = ROOT / "results/paper/experiments" / ("paths-unknown.csv" if a else "paths-known.csv")
    if not file.exists() or n not in set((rows := pd.read_csv(file)).n):
        pytest.skip("needs `nstar reproduce paths --scale paper`")
    return rows[(rows.n == n) & (rows.a == a) & (rows.quantity == "critical_signal")]


def test_environments_against_all_pairs_of_paths():
    n, mu = 7, 0.9
    chances = hm_chances(n, 6, np.random.default_rng(2)).reshape(3, 2, -1)
    steps = np.array(list(product((0, 1), repeat=n - 1)))
    shared = 1 + (steps.cumsum(axis=1)[:, None] == steps.cumsum(axis=1)).sum(axis=2)
    logs = np.log(np.where(steps, chances[:, :, None], 1 - chances[:, :, None])).sum(axis=3)
    expected = [logsumexp(first[:, None] + second + mu * mu * shared) for first, second in logs]
    assert Environments(chances).log_moments(mu) == pytest.approx(expected, rel=1e-12)
    assert hm_levels(n) == 3


def test_fair_environments_are_the_uniform_prior():
    for mu in (0.2, 2.0):
        fair = Environments(np.full((1, 2, 1023), 0.5)).log_moment(mu)
        assert fair == pytest.approx(uniform_pairs(lattice(1024)).log_moment(mu), rel=1e-9)
