"""Faults that are planted at random, and whether they are found and mended."""
