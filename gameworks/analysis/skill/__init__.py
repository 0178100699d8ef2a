"""How much does skill count?"""
