"""Turns plain functions into machine code. Nothing else touches Numba."""
