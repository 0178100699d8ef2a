"""People at the table: `gameworks play` in a terminal, and `gameworks serve` in browsers."""
