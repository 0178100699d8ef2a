"""Cards from a spreadsheet, whose cells are settings. See docs/reference/card-sheets.md."""
