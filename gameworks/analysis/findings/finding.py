"""A finding is a kind and some facts. `sentences.toml` and `answers.toml` have the words."""

import math
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import resources
from numbers import Real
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
        keeps_case = part == "summary" or "." in self.kind
        return " ".join(sentences if keeps_case else map(capitalise, sentences))

    def to_dict(self) -> dict[str, Any]:
        words = {n: getattr(self, n) for n in ("kind", "subject", "tone", "headline", "detail")}
        figures = ((name, _number(fact)) for name, fact in self.facts.items())
        return words | {"figures": {k: v for k, v in figures if v is not None and math.isfinite(v)}}


def finding(kind: str, stake: float = 0.0, subject: str = "", **facts: Any) -> Finding:
    return Finding(kind, facts, stake, subject)


def say(kind: str, **facts: Any) -> str:
    return Finding(kind, facts).text


def as_text(findings: Iterable[Finding]) -> str:
    return " ".join(each.text for each in findings)


@cache
def wordings() -> dict[str, dict[str, Any]]:
    told, answers = (
        tomllib.loads((resources.files(__package__) / name).read_text("utf-8"))
        for name in ("sentences.toml", "answers.toml")
    )
    return told | {
        f"{topic}.{kind}": {"headline": words}
        for topic, kinds in answers.items()
        for kind, words in kinds.items()
    }


def _number(fact: Any) -> float | None:
    value = getattr(fact, "value", fact)
    return float(value) if isinstance(value, Real) and not isinstance(value, bool) else None


def _is_known(fact: Any) -> bool:
    return bool(fact) if (number := _number(fact)) is None else not math.isnan(number)
