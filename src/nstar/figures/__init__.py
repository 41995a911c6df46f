"""Drawing, from tables alone."""
