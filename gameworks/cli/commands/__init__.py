"""Each module here offers `COMMANDS`, by name, and the `PANEL` of the help that lists them.

All are imported for `--help`, so they import anything heavy inside their functions.
"""
