"""Changing some cells of a CSV, xlsx or ods file, and nothing else in it."""
