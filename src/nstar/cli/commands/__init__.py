"""One module per subcommand, with `configure(parser)` and `run(arguments) -> int`. Its docstring is the help."""
