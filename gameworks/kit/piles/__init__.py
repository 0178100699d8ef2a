"""Piles of cards that know who has seen what."""
