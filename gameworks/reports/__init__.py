"""The report and the replay as single HTML files."""
