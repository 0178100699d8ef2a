"""Which cards combine, and which clash?"""
