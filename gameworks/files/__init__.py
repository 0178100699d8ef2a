"""Reading and writing users' files and terminals. `--help` loads this, so it imports little."""
