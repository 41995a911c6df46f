"""Learning Ising models from dynamics (Dutt, Lokhov, Vuffray and Misra, 2021)."""
