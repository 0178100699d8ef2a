"""A designer's questions, one to a file. docs/methods.md says how each is answered."""
