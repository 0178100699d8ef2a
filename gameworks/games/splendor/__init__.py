"""Splendor, by Marc André."""
