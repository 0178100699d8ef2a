"""Gameworks tells a board-game designer whether a game is balanced, and why."""

import lazy_loader

# `__init__.pyi` lists the public names. Each is imported when it is first used, so that `--help`
# does not wait for NumPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
