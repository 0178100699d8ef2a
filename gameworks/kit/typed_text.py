"""Typed text, without the differences in spacing and case that mean nothing."""

import unicodedata

FULL_WIDTH = {0xFEE0 + code: code for code in range(ord("!"), ord("~") + 1)}


def collapse_spaces(text: str) -> str:
    """On one line, with single spaces."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").split())


def to_ascii_signs(text: str) -> str:
    """With single spaces, and full-width signs as ASCII. NFKC is not used: it turns 2² into 22."""
    return collapse_spaces(text).translate(FULL_WIDTH)


def as_word(text: str) -> str:
    """A cell as the rules compare it: `Action.` gives `action`."""
    return to_ascii_signs(text).lower().removesuffix(".")
