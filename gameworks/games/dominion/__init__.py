"""Dominion, by Donald X. Vaccarino: the base set, second edition."""
