"""Training a bot and saying how good it is; and training one to beat a given policy."""
