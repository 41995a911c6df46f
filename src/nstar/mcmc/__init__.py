"""Markov chains with exact mixing times, and the diagnostics that try to detect slow mixing."""
