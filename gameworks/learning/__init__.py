"""Self-play, with proximal policy optimisation (PPO; Schulman and others, 2017)."""
