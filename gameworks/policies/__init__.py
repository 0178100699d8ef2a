"""The policies that play any game, and the way in for users' own."""
