"""Moments of a game, from which it can be played on, and their files."""
