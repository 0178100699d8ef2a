"""How does balance move with settings and the number of players?"""
