"""Every entry of tests/reference/minimax.json."""

import itertools
import math

import numpy as np
import pytest
from scipy.sparse import csr_array
from support import reference

from nstar.bounds.divergences import discrete, gaussian, total_variation
from nstar.bounds.packings import gilbert_varshamov, greedy_packing
from nstar.bounds.reductions import to_estimation
from nstar.bounds.scores import optimal_scores
from nstar.bounds.two_point import pinsker
from nstar.measure.crossing import Target
from nstar.studies.minimax import gaussian_mean, labellings, many_means, paired, two_means, uniformity


def check(entry, found):
    assert found == pytest.approx(entry["value"], rel=entry["rel_tol"], abs=0)


@reference("minimax", "divergences")
def test_divergences(entry):
    p, q, n = entry["inputs"].values()
    whole = discrete(p, q).power(n)
    products = [np.prod(list(itertools.product(law, repeat=n)), axis=1) for law in (p, q)]
    found = {"kl_Q_P": whole.kl, "chi2_Q_P": math.expm1(whole.log1p_chi2), "affinity": math.exp(whole.log_affinity)}
    check(entry, found | {"tv": total_variation(*products)})


@reference("minimax", "gauss_two_point")
def test_two_gaussian_points(entry):
    mu, n = entry["inputs"].values()
    sample = gaussian(-mu, 1, mu, 1)
    found = {
        "kl_one_sample": sample.kl,
        "pinsker_bound": to_estimation(pinsker(sample.power(n)), mu**2).value,
        "exact_tv_bound": to_estimation(two_means.exact_risk(mu * math.sqrt(n)), mu**2).value,
    }
    check(entry, found)


@reference("minimax", "gauss_kl")
def test_gaussian_kl(entry):
    check(entry, gaussian(**entry["inputs"]).kl_reverse)


@reference("minimax", "fano_orthogonal")
def test_forms_of_fano(entry):
    values = [bound.value for bound in many_means.errors(*entry["inputs"].values())]
    check(entry, dict(zip(["exact_error", "sharp", "weak", "pairwise"], values, strict=True)))


@reference("minimax", "packing")
def test_packings(entry):
    d, h = entry["inputs"].values()
    check(entry, {"gv": gilbert_varshamov(d)[h], "greedy": len(greedy_packing(d, h))})


@reference("minimax", "gauss_fano")
def test_fano_in_many_dimensions(entry):
    d, n = entry["inputs"].values()
    bounds = {bound.method: bound.value for bound in gaussian_mean.bounds({"dimension": d}, [n])}
    check(entry, {"bound": bounds["Fano, centre"], "h": gaussian_mean.best_packing(d, 1 / 8)[0]})


@reference("minimax", "uniformity_small")
def test_uniformity_over_all_data_sets(entry):
    d, eps, n = entry["inputs"].values()
    counts = csr_array([np.bincount(symbols, minlength=d) for symbols in itertools.product(range(d), repeat=n)])
    log_ratios = paired.log_ratios(uniformity.Samples(counts, n, eps))
    overlap, log_kernel = uniformity.mixture_kernel(d, eps)
    risk = optimal_scores(log_ratios)["risk_sum"].mean()
    check(entry, {"second_moment": math.exp(overlap.log_second_moment(log_kernel, n)), "bayes_risk": risk})
    check(entry, {"second_moment": np.exp(2 * log_ratios).mean(), "bayes_risk": risk})


@reference("minimax", "uniformity_n_chi")
def test_uniformity_sample_bound(entry):
    d, eps = entry["inputs"].values()
    bounds = uniformity.bounds({"cells": d, "distance": eps}, Target(0.5, "risk_sum", rising=False))
    check(entry, {bound.method: bound.value for bound in bounds}["mixture"])


@reference("minimax", "classification_finite")
def test_all_labellings(entry):
    points, n = entry["inputs"].values()
    found = {masses: next(labellings.bounds({"points": points, "masses": masses}, [n])) for masses in entry["value"]}
    check(entry, {masses: bound.value for masses, bound in found.items()})
