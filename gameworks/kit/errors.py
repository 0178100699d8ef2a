"""The errors of `gameworks.files`, for the modules that build on the kit."""

from gameworks.files.errors import GameworksError, InputError, nearest, unknown

__all__ = ["GameworksError", "InputError", "nearest", "unknown"]
