"""A designer's questions, one to a file. docs/explanation/methods.md says how each is answered."""
