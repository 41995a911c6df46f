"""Independent draws from a model: exact wherever that is feasible, and never wrong in silence."""

import warnings

import numpy as np

from nstar.bits import Seed
from nstar.ising.elimination import eliminate
from nstar.ising.model import Model, as_count
from nstar.ising.thinning import CHAINS, Chains, tune_chains


class Sampler:
    """Prepares a model once for any number of draws. `exact` and `method` say how they are made.

    A model too wide for elimination is sampled by Glauber chains, with a warning. If they fail their
    diagnostics even with `max_gap` sweeps between draws, it raises InputError.
    """

    def __init__(self, model: Model, rng: Seed = None, max_gap: int | None = None, cores: int | None = None) -> None:
        self._source = eliminate(model) or tune_chains(model, np.random.default_rng(rng), max_gap, cores)
        self.exact, self.method = True, "variable elimination"
        self.diagnostics: dict[str, float] = {}
        if isinstance(self._source, Chains):
            self.exact, self.method = False, "thinned Glauber chains"
            self.diagnostics = self._source.diagnostics | {"chains": CHAINS, "sweeps_between_draws": self._source.gap}
            warnings.warn(
                f"the draws are approximate: the model is too wide for exact sampling, so they come from {CHAINS} "
                f"Glauber chains, {self._source.gap} sweeps apart. Diagnostics detect no problem, which is no proof",
                stacklevel=2,
            )

    def draw(self, n: int, rng: Seed = None) -> np.ndarray:
        return self._source.draw(as_count(n, "n"), np.random.default_rng(rng))


def sample(model: Model, n: int, rng: Seed = None) -> np.ndarray:
    """n independent draws, as an n x p int8 array. They are exact unless it warns: see Sampler."""
    generator, n = np.random.default_rng(rng), as_count(n, "n")
    return Sampler(model, generator).draw(n, generator)
