"""Detecting an anomalous path in a noisy lattice. `nstar.paths.detection.detect` tests an array of one's own."""
