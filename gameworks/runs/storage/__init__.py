"""Stored runs: a folder's manifest and Parquet parts, and loading and verifying them."""
