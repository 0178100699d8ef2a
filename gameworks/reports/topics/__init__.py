"""One module for each question. Each turns evidence into findings, charts and rows of figures."""
