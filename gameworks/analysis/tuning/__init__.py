"""Which settings meet a designer's targets?"""
