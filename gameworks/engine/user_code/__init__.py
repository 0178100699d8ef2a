"""Users' own code: loading it, finding slips in it, and telling when it has changed."""
