"""Whether runs pass each convergence diagnostic. One that is undefined does not pass."""

import numpy as np

from nstar.mcmc.diagnostics import DIAGNOSTICS, diagnose
from nstar.mcmc.raftery_lewis import Precision

OPTIONS = {"properties": {"accuracy": {"type": "number", "minimum": 1e-6, "maximum": 0.5, "default": 0.0125}}}

_OF_ONE_CHAIN = ("Geweke", "Raftery-Lewis")


def estimate(data: np.ndarray, accuracy: float) -> dict[str, bool]:
    pooled, first = diagnose(data), diagnose(data[0], precision=Precision(accuracy=accuracy))
    return {name: bool((first if name in _OF_ONE_CHAIN else pooled).check(name).passed) for name in DIAGNOSTICS}
