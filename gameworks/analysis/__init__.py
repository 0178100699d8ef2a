"""A designer's questions, one to a file or folder.

docs/explanation/methods.md says how each is answered.
"""
