"""Users' own code: loading it, finding pitfalls in it, and telling when it has changed."""
