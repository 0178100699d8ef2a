"""The logs of games that people have played."""
