"""How strong a bot gets by self-play. `python -m benchmarks.learning --help` says how to run it."""
