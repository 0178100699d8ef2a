"""Which edits mend what stands out in a game?"""
