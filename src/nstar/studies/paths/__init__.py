"""Chatterjee and Zeitouni: detecting an anomalous path in a noisy network."""
