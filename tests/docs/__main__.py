"""Rewrites the output that the named pages show, or all pages."""

import sys
import tempfile
from pathlib import Path

from tests.docs import PAGES, with_fresh_output

for page in map(Path, sys.argv[1:] or PAGES):
    text = page.read_text("utf-8")
    if "```output" in text:
        with tempfile.TemporaryDirectory() as folder:
            fresh = with_fresh_output(text, folder)
        if fresh != text:
            page.write_text(fresh, "utf-8")
            print(f"Rewrote {page}. Do its sentences still hold?")
