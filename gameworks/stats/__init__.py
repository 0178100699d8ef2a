"""Intervals, tallies and verdicts. They work on rows, and know no game."""
