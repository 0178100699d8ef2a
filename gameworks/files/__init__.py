"""Users' files and terminals. It knows no game, and `--help` loads it, so it stays light."""
