__version__ = "0.2.0"

ENGINE_VERSION = 1
"""Raise it when the engine, the kit, or a policy of every game gives other games for a seed."""

LEARNER_VERSION = 2
"""Raise it when training gives other bots, so that `learned` trains the kept ones again."""
