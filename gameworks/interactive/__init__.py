"""A person playing one seat of a game, as in `gameworks play`."""
