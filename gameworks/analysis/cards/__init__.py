"""What does each card do?"""
