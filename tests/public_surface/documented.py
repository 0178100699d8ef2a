"""The rule that says which part of a release's surface its docs show."""

import html
import json
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def documented(surface, checkout):
    """`surface` without what the site and the notebooks of `checkout` do not show."""
    pages = _site_pages(checkout)
    in_reference = set(re.findall(r'id="(gameworks\.[\w.]+)"', pages))
    samples = [*_code_on(pages), *_notebook_cells(checkout)]
    code = "\n".join(samples)
    prefixes = tuple(each for each in samples if re.fullmatch(r"[a-z]+_", each))  # `one_` columns

    def is_shown(name):
        # `--help` lists every command and flag, and the reference each error's base class.
        if name.startswith("$ ") or name.partition(" is a ")[0] in in_reference:
            return True
        if key := re.search(r"\[(\w+)\]$", name):
            return key[1].startswith(prefixes) or bool(re.search(rf"\b{key[1]}\b", code))
        member = name.rpartition(".")[2]
        if re.search(rf"\.{member}\b", code):
            return True
        # Results have no generated reference: their members are named in the text.
        is_result = not name.startswith("gameworks.")
        return is_result and any(re.fullmatch(rf"{member}(\(.*\))?", each) for each in samples)

    return {name: parameters for name, parameters in surface.items() if is_shown(name)}


def _site_pages(checkout):
    """The README, docs/ and the generated reference, without the listings of source files."""
    with TemporaryDirectory() as site:
        command = [sys.executable, "-m", "mkdocs", "build", "--quiet", "--site-dir", site]
        subprocess.run(command, cwd=checkout, check=True, stdout=sys.stderr)
        pages = (page for page in Path(site).rglob("*.html") if "repository" not in page.parts)
        return "\n".join(page.read_text(encoding="utf-8") for page in pages)


def _code_on(pages):
    for sample in re.findall(r"<code[^>]*>(.*?)</code>", pages, flags=re.S):
        yield html.unescape(re.sub(r"<[^>]+>", "", sample))


def _notebook_cells(checkout):
    for notebook in (checkout / "notebooks").glob("*.ipynb"):
        for cell in json.loads(notebook.read_text(encoding="utf-8"))["cells"]:
            source = "".join(cell["source"])
            yield from [source] if cell["cell_type"] == "code" else re.findall("`(.+?)`", source)
            for output in cell.get("outputs", ()):
                yield "".join(output.get("data", {}).get("text/plain", output.get("text", "")))
