"""Reading the text files that users write, however their editor saved them."""

import codecs
import os
import re
import tomllib
from collections.abc import Callable
from typing import Any

from gameworks.files.errors import InputError
from gameworks.files.paths import PathName, user_path

MAX_TOML_BYTES = 1_000_000
UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def read_text(path: str | os.PathLike[str], max_bytes: int) -> str:
    """A file's text with Unix line ends, from UTF-8, UTF-16 or Windows-1252."""
    return as_text(read_bytes(path, max_bytes), path)


def read_toml(path: str | os.PathLike[str], max_bytes: int = MAX_TOML_BYTES) -> dict[str, Any]:
    return as_toml(read_text(path, max_bytes), path)


def read_bytes(path: PathName, max_bytes: int) -> bytes:
    try:
        with user_path(path).open("rb") as file:
            content = file.read(max_bytes + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {path}: {cause}. Check the path.") from None
    if len(content) > max_bytes:
        raise InputError(f"{path} is larger than the limit of {max_bytes:,} bytes.")
    return content


def as_text(content: bytes, path: PathName) -> str:
    text = decoded(content)
    if "\0" in text:
        raise InputError(f"{path} is not a text file. Save it as UTF-8.")
    return re.sub(r"\r+\n|\r", "\n", text).removesuffix("\x1a")


def decoded(content: bytes) -> str:
    if content.isascii():  # as the built-in boards are, which spares every start the import
        return content.decode()
    from charset_normalizer import from_bytes

    # The first that fits is taken. Left to judge, it refuses "Zoë;Ñ;ÅÄÖ" as noise.
    known = ["utf_16"] if content.startswith(UTF_16_MARKS) else ["utf_8", "cp1252"]
    fits = from_bytes(content, cp_isolation=known, threshold=1e9, preemptive_behaviour=False)
    if not fits:  # it gives up over one stray byte, such as a Mac's Å in a comment
        return content.decode(known[-1], errors="replace")
    return str(min(fits, key=lambda fit: known.index(fit.encoding)))


def as_toml(text: str, path: PathName, parse_float: Callable[[str], Any] = float) -> dict[str, Any]:
    try:
        return tomllib.loads(text, parse_float=parse_float)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = ""
        if "\\" in text:
            hint = " Write a Windows path in 'single quotes', or with forward slashes."
        elif re.search("[\u201c\u201d\u2018\u2019\u00a0]", text):
            hint = " Use straight quotes and ordinary spaces."
        raise InputError(f"{path} is not valid TOML: {error}.{hint}") from None
