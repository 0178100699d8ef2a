"""A game's story, line by line, as one seat or an onlooker is told it."""
