"""Each module here offers `COMMANDS`, by name, and the `PANEL` of the help that lists them.

So does a built-in game's `commands` module. All are imported for `--help`, so they import
anything heavy inside their functions.
"""
