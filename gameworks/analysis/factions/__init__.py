"""Are the factions even, and how hard is the game for a team of them?"""
