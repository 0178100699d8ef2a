"""What is each option of each decision worth?"""
