"""Cards from a designer's spreadsheet, whose cells are settings. See docs/card-sheets.md."""
