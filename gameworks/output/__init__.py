"""How results are shown: as text, as charts, and by a progress bar meanwhile."""
