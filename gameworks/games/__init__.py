"""The built-in games. Each module, or each package's `game` module, offers a `GAME`."""
