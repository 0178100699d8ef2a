"""MkDocs hooks that let pages link as they do in the repository.

The README is the home page. A file outside `docs/` that a page links to comes into the site, and a
folder becomes a list of its files.
"""

import os
import re
from pathlib import Path

from mkdocs.structure.files import File

ROOT = Path(__file__).resolve().parents[2]
DOCS, README = ROOT / "docs", ROOT / "README.md"
SHOWN_AS_CODE = {".py": "python", ".toml": "toml", ".csv": "text"}
CODE_OR_LINK = re.compile(r"^```.*?^```|`[^`\n]*`|\]\((?!\w+:)([^)#]+)", re.M | re.S)


def on_files(files, config):
    def bring(path):
        """Adds `path`, and all that it links to, to the site."""
        uri = address(path)
        if uri in files.src_uris or not path.exists():  # MkDocs reports the broken link
            return
        if uri.endswith(".md"):
            files.append(File.generated(config, uri, content=page_of(path)))
            follow_links(files.src_uris[uri], path if path.is_dir() else path.parent)
        else:
            files.append(File.generated(config, uri, abs_src_path=str(path)))

    def follow_links(page, folder):
        def relink(found):
            if not found[1]:
                return found[0]
            target = (folder / found[1]).resolve()
            bring(target)
            return (
                "](" + Path(os.path.relpath(address(target), Path(page.src_uri).parent)).as_posix()
            )

        page.content_string = CODE_OR_LINK.sub(relink, page.content_string)

    for page in files.documentation_pages():
        follow_links(page, (DOCS / page.src_uri).parent)
    bring(README)
    return files


def address(path):
    """Where a file or folder of the repository is among the site's sources."""
    if path == README:
        return "index.md"
    inside = path.is_relative_to(DOCS)
    uri = (path.relative_to(DOCS) if inside else "repository" / path.relative_to(ROOT)).as_posix()
    if path.is_dir():
        return f"{uri}/index.md"
    return f"{uri}.md" if path.suffix in SHOWN_AS_CODE else uri


def page_of(path):
    if path.is_dir():
        links = [f"- [{title(file)}]({file.name})" for file in sorted(path.glob("[!._]*"))]
        return "\n".join([f"# {path.name.capitalize()}\n", *links])
    text = path.read_text("utf-8")
    if path.suffix in SHOWN_AS_CODE:
        name = path.relative_to(ROOT).as_posix()
        return f"# `{name}`\n\n````{SHOWN_AS_CODE[path.suffix]}\n{text}\n````\n"
    return text


def title(file):
    if file.suffix == ".md":
        return file.read_text("utf-8").partition("\n")[0].removeprefix("# ")
    return file.name
