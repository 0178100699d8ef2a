"""Playing many games, and summarising them."""
