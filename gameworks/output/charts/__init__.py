"""Draws figures from tables of numbers. Nothing here depends on a game."""
