"""Constraints on the cards that a policy takes: bans, and priority rules."""
