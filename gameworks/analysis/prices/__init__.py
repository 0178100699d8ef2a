"""Is each card priced right?"""
