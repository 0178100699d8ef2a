"""`gw.check`: plays a game at random to find the mistakes in its rules."""
