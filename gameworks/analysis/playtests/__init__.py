"""People's logged games, set beside a bot."""
