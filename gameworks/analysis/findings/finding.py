"""A finding is a kind and some facts. `sentences.toml` has the words for each kind."""

import math
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import resources
from string import Formatter
from typing import Any

from gameworks.engine.narration import capitalise

PROBLEM, OPEN, FACT = "problem", "undecided", "fact"


@dataclass(frozen=True)
class Finding:
    kind: str
    facts: Mapping[str, Any]
    """Text, and the types of `figures`."""
    stake: float = 0.0
    """Of a problem: the part of an even share of the wins that hangs on it."""
    subject: str = ""
    """What it is about. This stays the same in a later report, whatever the figures."""

    @property
    def tone(self) -> str:
        tone: str = wordings()[self.kind].get("tone", FACT)
        return tone

    @property
    def headline(self) -> str:
        return self.say("headline")

    @property
    def detail(self) -> str:
        return self.say("detail")

    @property
    def text(self) -> str:
        return f"{self.headline} {self.detail}".strip()

    def say(self, part: str) -> str:
        """A sentence that needs a fact which is missing is left out."""
        templates = wordings()[self.kind].get(part, [])
        known = {name for name, fact in self.facts.items() if _is_known(fact)}
        sentences = [
            template.format_map(self.facts)
            for template in ([templates] if isinstance(templates, str) else templates)
            if known.issuperset(name for _, name, _, _ in Formatter().parse(template) if name)
        ]
        return " ".join(sentences if part == "summary" else map(capitalise, sentences))


def finding(kind: str, stake: float = 0.0, subject: str = "", **facts: Any) -> Finding:
    return Finding(kind, facts, stake, subject)


def say(kind: str, **facts: Any) -> str:
    return Finding(kind, facts).text


def as_text(findings: Iterable[Finding]) -> str:
    return " ".join(each.text for each in findings)


@cache
def wordings() -> dict[str, dict[str, Any]]:
    return tomllib.loads((resources.files(__package__) / "sentences.toml").read_text("utf-8"))


def _is_known(fact: Any) -> bool:
    return bool(fact) and not math.isnan(getattr(fact, "value", 0))
