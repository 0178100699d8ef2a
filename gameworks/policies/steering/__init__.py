"""Telling a policy which cards to take, and which to leave."""
