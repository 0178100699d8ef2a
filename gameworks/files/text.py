"""Reading the text files that users write, however their editor saved them."""

import codecs
import os
import re
import tomllib
from typing import Any

from gameworks.files.errors import InputError
from gameworks.files.paths import user_path

MAX_TOML_BYTES = 1_000_000


def read_text(path: str | os.PathLike[str], max_bytes: int) -> str:
    """A file's text with Unix line ends, from UTF-8, UTF-16 or Windows-1252."""
    try:
        with user_path(path).open("rb") as file:
            raw = file.read(max_bytes + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {path}: {cause}. Check the path.") from None
    if len(raw) > max_bytes:
        raise InputError(f"{path} is larger than the limit of {max_bytes:,} bytes.")
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = raw.decode("utf-16", errors="replace")
    else:
        try:
            text = raw.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = raw.decode("cp1252", errors="replace")
    if "\0" in text:
        raise InputError(f"{path} is not a text file. Save it as UTF-8.")
    return re.sub(r"\r+\n|\r", "\n", text).removesuffix("\x1a")


def read_toml(path: str | os.PathLike[str]) -> dict[str, Any]:
    text = read_text(path, MAX_TOML_BYTES)
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = ""
        if "\\" in text:
            hint = " Write a Windows path in 'single quotes', or with forward slashes."
        elif re.search("[\u201c\u201d\u2018\u2019\u00a0]", text):
            hint = " Use straight quotes and ordinary spaces."
        raise InputError(f"{path} is not valid TOML: {error}.{hint}") from None
