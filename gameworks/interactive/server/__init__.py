"""`gameworks serve`: tables that people play at in their browsers."""
