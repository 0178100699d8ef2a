"""Self-play, with proximal policy optimisation (Schulman and others, 2017)."""
