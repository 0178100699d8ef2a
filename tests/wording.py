"""Tests assert the few words, names and numbers that give a message's cause and its fix."""

import re


def mentions(text, words):
    """Whether `text` has `words`, where ` ... ` stands for anything. Case and wrapping are free."""
    pattern = ".*".join(re.escape(part) for part in words.split(" ... "))
    return bool(re.search(pattern, " ".join(str(text).split()), flags=re.IGNORECASE))
