"""Seeking the change that mends a flaw, and testing it."""
