"""Phylogenetic mixtures, from Mossel's talk on combinatorial statistics."""
