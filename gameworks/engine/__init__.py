"""Plays any game with any policies. It names none of them."""
