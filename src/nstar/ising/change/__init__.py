"""Has an Ising model changed between two data sets? Bounds, optimal tests and practical detectors."""
