__version__ = "0.1.0"

ENGINE_VERSION = 1
"""Raise it when the engine, the kit, `random` or `search` gives other games for a seed."""
