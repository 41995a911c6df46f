"""Two-sample testing of Ising models (Gangrade, Nazer and Saligrama)."""
