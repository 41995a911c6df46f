"""Studies and methods, found by name from the config. See docs/extending.md."""
