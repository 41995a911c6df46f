"""Markov chains with exact mixing times, and the diagnostics that try to detect slow mixing."""

from nstar.mcmc.diagnostics import Diagnosis, diagnose
from nstar.mcmc.raftery_lewis import Precision

__all__ = ["Diagnosis", "Precision", "diagnose"]
