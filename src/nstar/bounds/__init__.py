"""Lower bounds that no method can beat."""
