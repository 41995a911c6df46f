"""Circuits as Markov random fields with hidden nodes (after Bogdanov, Mossel and Vadhan)."""
