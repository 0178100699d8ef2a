"""The table as one seat or an onlooker sees it: a model, and that model as HTML and as text."""
