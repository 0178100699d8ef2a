"""What are the good plans, and does one dominate?"""
