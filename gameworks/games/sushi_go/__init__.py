"""Sushi Go, by Phil Walker-Harding."""
