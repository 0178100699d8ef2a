"""Blackout, a party game of reflexes, speech and memory by Wolfgang Kramer."""
