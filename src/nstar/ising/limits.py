"""How few samples could possibly recover a model's graph."""

import math

import numpy as np

from nstar.bounds.bound import Bound
from nstar.bounds.two_point import divergence_needed
from nstar.ising.divergence import independent_samples, query_samples, restart_samples, trajectory_samples
from nstar.ising.model import Model, rule_code


def weakest_edge_bound(model: Model, regime: str, sampler: str, success: float) -> Bound:
    """Le Cam: with fewer samples, no method has this success both on the model and without its weakest edge.

    `regime` is `iid`, `T` (one trajectory), `M` (restarts) or `active`; `sampler` is the update rule.
    """
    strengths = np.abs(np.triu(model.couplings))
    if not strengths.any():
        return Bound.missing("Le Cam", "n_star", "the model has no edge")
    needed, best = divergence_needed(success), math.nan
    # Of equally weak edges any gives a bound; two keep the cost down where all edges tie.
    for i, j in np.argwhere(strengths == strengths[strengths > 0].min())[:2]:
        couplings = model.couplings.copy()
        couplings[i, j] = couplings[j, i] = 0
        other = Model(couplings, model.fields)
        # Either direction of the divergence is valid. Under Metropolis updates one may be infinite.
        for first, second in ((model, other), (other, model)):
            best = np.fmax(best, _samples_to_diverge(first, second, regime, sampler, needed))
    if math.isnan(best):
        return Bound.missing("Le Cam", "n_star", "the trajectory's divergence did not settle")
    return Bound("Le Cam", "n_star", float(best))


def _samples_to_diverge(first: Model, second: Model, regime: str, sampler: str, needed: float) -> float:
    if regime == "iid":
        return independent_samples(first, second, needed)
    by_regime = {
        "T": trajectory_samples,
        "M": restart_samples,
        "active": query_samples,
    }
    return by_regime[regime](first, second, rule_code(sampler), needed)
