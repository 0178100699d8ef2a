"""Where a command's result goes."""

import io
import json
from pathlib import Path
from typing import Any

from gameworks.files.terminal import print_stderr, print_stdout
from gameworks.files.writing import write_file


def show(result: Any, as_json: bool, csv: Path | None = None) -> None:
    """Print a `Result`, and write its table if a file was asked for."""
    if as_json:
        print(json.dumps(result.to_dict(), indent=2, allow_nan=False))
    else:
        print_stdout(result)
    if csv:
        from gameworks.output.display import as_csv

        tables = result.chunks() if hasattr(result, "chunks") else [result.table]
        write_file(csv, (as_csv(table, header=not n) for n, table in enumerate(tables)))
        print_stderr(f"Wrote {csv}")


def save_plot(result: Any, image: Path | None) -> None:
    if image:
        content = io.BytesIO()
        result.plot().savefig(content, format=image.suffix[1:].lower(), dpi=150)
        write_file(image, content.getvalue())
        print_stderr(f"Wrote {image}")
