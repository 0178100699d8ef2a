"""Expands an author's `Rules` with all that can be derived from them, for the engine to play."""
