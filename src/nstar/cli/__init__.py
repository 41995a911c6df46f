"""The `nstar` command: one module per subcommand."""
