"""Detecting an anomalous path in a noisy lattice, or in an array of one's own."""

from nstar.paths.detection import Detection, detect

__all__ = ["Detection", "detect"]
