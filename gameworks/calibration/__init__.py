"""Fitting the error model to real people, from a sheet of what an observer saw."""
