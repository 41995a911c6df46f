"""How many samples does it take? Measured sample complexity beside its lower bounds."""
