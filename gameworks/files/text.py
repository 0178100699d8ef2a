"""Reading the text files that users write, however their editor saved them."""

import os
import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from gameworks.files.errors import InputError
from gameworks.files.inputs import note_input
from gameworks.files.paths import PathName, user_path

MAX_TOML_BYTES = 1_000_000
ENCODINGS = (
    "utf-8", "utf-16", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256",
    "cp1257", "cp874", "cp932", "cp949", "gb18030", "big5", "mac-roman",
)  # fmt: skip
"""The encodings in which spreadsheets and editors save text."""
MIN_SCORE_RATIO = 2
"""A detected encoding must score this many times as high as the next best."""
MAC_LETTERS = re.compile(rb"[\x80-\x9f]")


def read_text(path: str | os.PathLike[str], max_bytes: int) -> str:
    """A file's text with Unix line ends, from UTF-8 or from an encoding that is detected."""
    return decode_text(read_bytes(path, max_bytes), path)


def read_toml(path: str | os.PathLike[str], max_bytes: int = MAX_TOML_BYTES) -> dict[str, Any]:
    return as_toml(read_text(path, max_bytes), path)


def read_bytes(path: PathName, max_bytes: int) -> bytes:
    note_input(user_path(path))
    try:
        with user_path(path).open("rb") as file:
            content = file.read(max_bytes + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {path}: {cause}. Check the path.") from None
    if len(content) > max_bytes:
        raise InputError(f"{path} is larger than the limit of {max_bytes:,} bytes.")
    return content


def decode_text(content: bytes, path: PathName) -> str:
    text = content.decode(encoding_of(content, path)).removeprefix("\ufeff")
    if "\0" in text:
        raise InputError(f"{path} is not a text file. Save it as UTF-8.")
    return re.sub(r"\r+\n|\r", "\n", text).removesuffix("\x1a")


def encoding_of(content: bytes, path: PathName) -> str:
    with suppress(UnicodeDecodeError):
        content.decode("utf-8")
        return "utf-8"
    import chardet

    scores: dict[str, float] = {}  # by the text, since many encodings agree on most letters
    encodings: dict[str, str] = {}
    for guess in chardet.detect_all(
        content, ignore_threshold=True, max_bytes=len(content), include_encodings=ENCODINGS
    ):
        if guess["encoding"]:
            text = content.decode(guess["encoding"], "replace")
            scores.setdefault(text, guess["confidence"])
            encodings.setdefault(text, guess["encoding"])
    if not scores:
        raise InputError(f"{path} is not a text file. Save it as UTF-8.")
    # Windows-1252 is by far the most common, so the best score is enough. It often ties with
    # Mac Roman, and is then chosen unless the bytes could be a Mac's small accented letters.
    as_cp1252 = content.decode("cp1252", "replace")
    text = max(scores, key=lambda each: (scores[each], each == as_cp1252))
    best, second = scores.pop(text), max(scores.values(), default=0)
    if text == as_cp1252:
        is_sure = best > second or not MAC_LETTERS.search(content)
    else:
        is_sure = best > MIN_SCORE_RATIO * second
    if "\ufffd" in text or not is_sure:
        is_sheet = str(path).lower().endswith((".csv", ".tsv"))
        raise InputError(
            f"{path} is not in UTF-8, and its encoding cannot be told for sure. "
            f"Open it, and save as {'CSV UTF-8' if is_sheet else 'UTF-8'}."
        )
    return encodings[text]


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
