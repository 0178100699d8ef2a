"""La Gigantomaskmarade, a roll-and-move game from the world of Claude Ponti."""
