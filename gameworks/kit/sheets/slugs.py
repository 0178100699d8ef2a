"""The names that code and settings use for what a designer typed."""

import keyword
import re
import unicodedata

APOSTROPHES = re.compile("['`\u00b4\u2018\u2019\u02bc]")
ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
MINUS = re.compile(r"(?<!\S)[-−–](?=\d)")


def slug(text: str) -> str:
    """`Fée d'Or` gives `fee_dor`. Other scripts keep their marks, which tell words apart."""
    bare = ACCENTS.sub("", unicodedata.normalize("NFKD", APOSTROPHES.sub("", text)).lower())
    letters = unicodedata.normalize("NFC", bare.replace("ß", "ss"))
    return "_".join(
        "".join(character if _is_kept(character) else " " for character in letters).split()
    )


def attribute(heading: str) -> str:
    """What follows `card.` in the rules. Python takes neither `card.class` nor `card.2p`."""
    name = slug(heading)
    if keyword.iskeyword(name):
        return f"{name}_"
    return f"column_{name}" if name[:1].isdigit() else name


def card_label(title: str) -> str:
    """A slug in which signs count, since a deck may hold a 2, a +2 and a -2."""
    return slug(MINUS.sub("minus ", title).replace("+", " plus "))


def constant_name(label: str) -> str:
    """What follows `Card.` in the rules."""
    return ("CARD_" if label[0].isdigit() else "") + label.upper()


def _is_kept(character: str) -> bool:
    """Letters, their marks, digits, and pictures such as ♠."""
    return unicodedata.category(character).startswith(("L", "M", "N", "So"))
