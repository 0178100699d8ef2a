"""Playing on a Dask cluster: what the client sends, and what a worker does with it."""
