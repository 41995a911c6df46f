"""Finite illustrations of the hardness results in Mossel's talk: MCMC diagnostics, and telling fields apart."""
