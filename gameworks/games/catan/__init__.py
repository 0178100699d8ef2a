"""Catan, with trade at the bank and the harbours only."""
