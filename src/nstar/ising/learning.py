"""`learn`, and the table of the methods that it and the commands offer."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from nstar.errors import InputError
from nstar.ising.counts import Counts, pack
from nstar.ising.estimators import Fit, Settings, by_ebic, by_joint, by_l1, by_ridge, unpenalised
from nstar.ising.losses import LOSSES
from nstar.ising.regressions import outcomes
from nstar.ising.solver import NoOptimum

MAX_NODES, MAX_DENSE_NODES = 5000, 500


@dataclass(frozen=True)
class Method:
    """`fit` is given only nodes that vary, unless `takes_constants`. `selects` means that absent edges are 0."""

    fit: Callable[[Counts, Settings], Fit]
    description: str
    options: tuple[str, ...] = ()
    selects: bool = False
    takes_constants: bool = False
    max_nodes: int = MAX_NODES


def _l1_method(name: str, constant: float, description: str) -> Method:
    return Method(partial(by_l1, loss=LOSSES[name], constant=constant), description, ("penalty",))


METHODS = {
    "ebic": Method(by_ebic, "l1 logistic regressions selected by the extended BIC", ("gamma", "rule"), selects=True),
    # The constants are those of Lokhov et al. for independent samples.
    "rise": _l1_method("rise", 0.4, "l1 interaction screening"),
    "logrise": _l1_method("logrise", 0.8, "l1 logarithmic interaction screening"),
    "rple": _l1_method("rple", 0.2, "l1 logistic regressions"),
    "ridge": Method(by_ridge, "ridge logistic regressions", ("penalty",), False, True, MAX_DENSE_NODES),
    "plain": Method(unpenalised, "unpenalised logistic regressions", max_nodes=MAX_DENSE_NODES),
    "joint": Method(by_joint, "a stepwise search on one tied likelihood", ("alpha",), True, False, MAX_DENSE_NODES),
}


def learn(
    spins: ArrayLike | Counts,
    method: str = "ebic",
    penalty: ArrayLike | None = None,
    *,
    gamma: float | None = None,
    rule: str | None = None,
    alpha: float | None = None,
    threshold: float = 0.0,
    refit: bool = False,
    start: Fit | None = None,
    cores: int | None = None,
    keep_rare: bool = True,
    warn: bool = True,
) -> Fit:
    """Fit an Ising model to an n x p array of -1/+1, or to Counts of draws or of updates.

    `penalty` is the l1 weight lambda of `rise`, `logrise` and `rple`, for all nodes or for each; by default
    `scaled_penalty` with the published constant. For `ridge` it multiplies (h^2 + |J|^2) / 2; by default 1.
    `gamma` (0.25) and `rule` ("and", or "or") belong to `ebic`; `alpha`, the least |J| of an edge if it is known,
    to `joint`. Couplings smaller than `threshold` become 0, and `refit` estimates the others again without a penalty.
    `start`, a fit to like data, speeds up `ridge`.

    A column whose rarer value occurs at most once is left out, except by `ridge` with `keep_rare`. That, and a
    node with no optimum, is marked in the Fit, and warned of unless `warn` is false, as suits resamples.
    """
    chosen = method_named(method)
    data = spins if isinstance(spins, Counts) else Counts.from_spins(spins)
    check_size(data.size, method)
    settings = _settings(method, data.size, penalty, gamma, rule, alpha, start, cores)
    if not 0 <= threshold < np.inf:
        raise InputError(f"the threshold must be at least 0, not {threshold}")

    def fit(varying: Counts, settings: Settings) -> Fit:
        first = chosen.fit(varying, settings)
        if not (threshold or refit):
            return first
        support = (np.abs(first.symmetric) >= threshold) & (first.symmetric != 0) | np.eye(varying.size, dtype=bool)
        if refit:
            return replace(unpenalised(varying, settings, support), penalty=first.penalty)
        return replace(first, rows=np.where(support, first.rows, 0.0))

    result = (
        fit(data, settings) if chosen.takes_constants and keep_rare and not refit else _on_varying(fit, data, settings)
    )
    if warn and result.left_out:
        warnings.warn(f"nodes {list(result.left_out)} hardly vary, and were left out of the fit", stacklevel=2)
    if warn and result.unconverged:
        warnings.warn(f"the fits of nodes {list(result.unconverged)} did not converge", stacklevel=2)
    return result


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"unknown method {name!r}: choose from {', '.join(METHODS)}")
    return METHODS[name]


def check_size(nodes: int, method: str) -> None:
    if nodes > (most := method_named(method).max_nodes):
        remedy = "use fewer columns" + (", or the method ebic" if nodes <= MAX_NODES else "")
        raise InputError(f"{method} takes at most {most:,} nodes, not {nodes:,}: {remedy}")


def _settings(
    method: str,
    size: int,
    penalty: ArrayLike | None,
    gamma: float | None,
    rule: str | None,
    alpha: float | None,
    start: Fit | None,
    cores: int | None,
) -> Settings:
    if method == "plain" and penalty is not None and not np.any(penalty):
        penalty = None
    for option, value in (("penalty", penalty), ("gamma", gamma), ("rule", rule), ("alpha", alpha)):
        if value is not None and option not in METHODS[method].options:
            takers = ", ".join(name for name, other in METHODS.items() if option in other.options)
            raise InputError(f"the method {method} takes no {option}: that belongs to {takers}")
    if penalty is not None:
        penalty = np.asarray(penalty, dtype=float)
        if penalty.shape not in ((), (size,)) or not (np.isfinite(penalty) & (penalty >= 0)).all():
            raise InputError("the penalty must be a number of at least 0, or one such number for each node")
        if method == "ridge" and (penalty.ndim or not penalty):
            raise InputError("the penalty of ridge must be one positive number; for none, use the method plain")
        penalty = np.full(size, penalty)
    gamma, rule = Settings.gamma if gamma is None else gamma, (rule or Settings.rule).lower()
    if not 0 <= gamma < np.inf or rule not in ("and", "or"):
        raise InputError(f"gamma must be at least 0 and the rule 'and' or 'or', not {gamma} and {rule!r}")
    if alpha is not None and not 0 <= alpha < np.inf:
        raise InputError(f"alpha, the least coupling, must be at least 0, not {alpha}")
    if start is not None and start.rows.shape != (size, size):
        raise InputError(f"the start must be a fit to {size} nodes, not {len(start.rows)}")
    return Settings(penalty, gamma, rule, None if start is None else np.asarray(start.rows, float), cores, alpha or 0.0)


def _on_varying(fit: Callable[[Counts, Settings], Fit], data: Counts, settings: Settings) -> Fit:
    """The fit to the nodes that vary, as if the others were not there, with every node back in its place."""
    seen = outcomes(data)
    varies = seen.min(axis=1) > (1 if data.nodes is None else 0)
    if varies.all():
        return fit(data, settings)
    kept, left_out = np.flatnonzero(varies), tuple(np.flatnonzero(~varies).tolist())
    rows = np.diag(np.log((seen[:, 1] + 0.5) / (seen[:, 0] + 0.5)) / 2)
    if not len(kept):
        return Fit(rows, left_out=left_out)
    used = slice(None) if data.nodes is None else varies[data.nodes]
    nodes = None if data.nodes is None else np.searchsorted(kept, data.nodes[used]).astype(np.int32)
    fewer = Counts(len(kept), np.ascontiguousarray(pack(data.spins[used][:, kept])), data.counts[used], nodes).merged()
    try:
        part = fit(
            fewer, replace(settings, penalty=None if settings.penalty is None else settings.penalty[kept], start=None)
        )
    except NoOptimum as error:
        raise NoOptimum(int(kept[error.node]), error.cause) from None
    rows[np.ix_(kept, kept)], penalty = part.rows, np.full(data.size, np.nan)
    penalty[kept] = np.nan if part.penalty is None else part.penalty
    return Fit(rows, penalty, left_out, tuple(kept[list(part.unconverged)].tolist()))
