"""The `nstar` command."""
