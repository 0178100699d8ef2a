"""Speed and memory, run by `python -m benchmarks`. docs/reference/speed.md has the figures."""
