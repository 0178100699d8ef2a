"""Fitting Blackout's error model to real people, from a sheet of what an observer saw."""
