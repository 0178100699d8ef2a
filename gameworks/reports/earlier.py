"""What has changed since an earlier report."""

import json
import math
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pydantic

from gameworks.analysis.findings.figures import Count, listed, seat_name
from gameworks.analysis.findings.finding import PROBLEM
from gameworks.analysis.findings.names import bot_name, in_words, setting_name, setting_value
from gameworks.engine.game import Game, rules_of
from gameworks.engine.interval_options import DEFAULT_CONFIDENCE
from gameworks.engine.narration import capitalise
from gameworks.engine.user_code.fingerprint import Fingerprint, users_fingerprint
from gameworks.files.errors import InputError
from gameworks.files.text import read_text
from gameworks.output.display import TextTable
from gameworks.reports.content import cell
from gameworks.runs.game_spec import BUILT_IN, fingerprints_of, may_differ_in_floats
from gameworks.runs.provenance import as_typed
from gameworks.stats import intervals
from gameworks.stats.intervals import Estimate

FORMAT_VERSION = 3
MAX_BYTES = 1 << 27
IN_A_PAGE = re.compile(r'<script type="application/json" id="data">(.*?)</script>', re.S)
MOST_SHOWN = 15
RULES_UNKNOWN = "The earlier report does not show whether the rules have changed."
TOPICS = ("factions", "choices", "seats", "players", "length", "course", "cards", "skill")
SHARES = {
    "win_share": "games won",
    "seat_spread": "gap between the best and worst seat",
    "worth": "worth to take",
    "take_rate": "games in which it is taken",
    "lander_effect": "effect of setting it off",
    "win": "games won",
    "tie": "games tied",
    "loss": "games lost by all",
    "truncated": "games cut off",
    "half_time_leader_wins": "wins of the half-time leader",
    "comebacks": "comebacks",
}
OTHERS = {
    "score": "mean score",
    "score_spread": "gap between the best and worst seat",
    "median_turns": "typical length in turns",
    "lead_changes": "lead changes",
}
IN_SCORES = ("worth", "lander_effect")


class Figure(pydantic.BaseModel):
    topic: str
    players: int
    name: str
    measure: str
    value: float | None
    low: float | None
    high: float | None


class FindingData(pydantic.BaseModel):
    topic: str
    tone: str
    headline: str
    subject: str | None = None
    """The same finding has the same, whatever its figures. Versions 1 and 2 lack it."""


class RulesData(pydantic.BaseModel):
    """What tells one state of a game's rules from another. Comments and layout do not count."""

    version: int
    code: Fingerprint
    tables: Fingerprint
    """What `prepare` worked out, from the settings and from any file that it reads."""

    @classmethod
    def of(cls, game: Game) -> "RulesData":
        rules, (code, tables) = rules_of(game), fingerprints_of(game)
        if code != BUILT_IN:
            code = users_fingerprint(code, rules.prepare, rules.aim, rules.low_score_leads)
        return cls(version=rules.version, code=code, tables=tables)


class Data(pydantic.BaseModel):
    """What is read of a report's `to_dict()`.

    Version 1 lacks `rules`. Data from before there were versions lacks `settings` too.
    """

    format_version: int = FORMAT_VERSION
    game: str
    players: int
    policies: list[str]
    aim: str = "win"
    confidence: float = DEFAULT_CONFIDENCE
    rules: RulesData | None = None
    settings: dict[str, str] | None = None
    changed: dict[str, str]
    rulings: dict[str, str]
    assumptions: dict[str, str]
    findings: list[FindingData]
    table: list[Figure]


@dataclass(frozen=True)
class Since:
    sentences: list[str]
    figures: TextTable


def read_earlier(given: Any, game: Game, confidence: float) -> Data:
    """From a report, its `to_dict()`, or the path of its page or its JSON."""
    is_file = isinstance(given, str | os.PathLike)
    where = os.fspath(given) if is_file else "The earlier report"
    text = read_text(given, MAX_BYTES) if is_file else ""
    try:
        if is_file:
            given = json.loads(found[1] if (found := IN_A_PAGE.search(text)) else text)
        content = given if isinstance(given, Mapping) else given.to_dict()
        is_newer = content.get("format_version", FORMAT_VERSION) > FORMAT_VERSION
        data = None if is_newer else Data.model_validate(content)
    except (ValueError, AttributeError, TypeError, RecursionError):
        raise InputError(
            f"{where} holds no report's data. Give a report's page, or what `gameworks report "
            "--json` prints. A table alone, or a page from an older Gameworks, has too little."
        ) from None
    if data is None:
        raise InputError(f"{where} is from a newer Gameworks. Upgrade Gameworks to read it.")
    if data.confidence != confidence:
        raise InputError(
            f"{where} has intervals at a confidence of {data.confidence}. Ask for the same again."
        )
    if data.game != game.name:
        raise InputError(f"{where} is a report on {data.game}, not on {game.name}.")
    return data


def since(game: Game, then: Data, now: Data) -> Since:
    moved = sorted(_moved(then, now), key=lambda each: (TOPICS.index(each[0].topic), -each[3]))
    sentences = [_in_the_game(game, then, now), *_in_the_findings(then, now)]
    if rules := _in_the_rules(then, now):
        sentences.insert(1 if rules == RULES_UNKNOWN else 0, rules)
    if moved:
        more = f" The first {MOST_SHOWN} are shown." if moved[MOST_SHOWN:] else ""
        sentences.append(f"{Count(len(moved), 'main figure')} surely changed.{more}")
    else:
        sentences.append("No main figure has surely changed.")
    rows = []
    for figure, old, new, _ in moved[:MOST_SHOWN]:
        is_share = figure.measure in SHARES and not (
            now.aim == "score" and figure.measure in IN_SCORES
        )
        words, form = (SHARES | OTHERS)[figure.measure], ".1%" if is_share else ",.4g"
        seat = re.fullmatch(r"seat (\d+)", figure.name)
        name = seat_name(int(seat[1]), figure.players) if seat else in_words(figure.name)
        label = f"{name}: {words}" if name else words
        rows.append([capitalise(label), str(figure.players), cell(old, form), cell(new, form)])
    return Since(sentences, TextTable(["Figure", "Players", "Then", "Now"], rows))


def _in_the_game(game: Game, then: Data, now: Data) -> str:
    old = then.settings
    if old is None:
        usual = {key: as_typed(value) for key, value in game.settings.read({}).flat().items()}
        old = usual | then.changed | then.rulings | then.assumptions
    changes = [
        f"{setting_name(game, key)} went from {_value(game, key, old[key])} to "
        f"{_value(game, key, value)}"
        for key, value in (now.settings or {}).items()
        if old.get(key, value) != value
    ]
    if added := (now.settings or {}).keys() ^ old.keys():
        changes.append(f"{Count(len(added), 'setting')} came or went")
    if then.players != now.players:
        changes.append(f"the players went from {then.players} to {now.players}")
    if set(then.policies) != set(now.policies):
        were, are = (listed(list(map(bot_name, dict.fromkeys(d.policies)))) for d in (then, now))
        changes.append(f"the games were played by {were}, and are now by {are}")
    return f"{capitalise(listed(changes, 8))}." if changes else "No setting has changed."


def _in_the_rules(then: Data, now: Data) -> str:
    """Empty if they are the same."""
    old, new = then.rules, now.rules
    if old is None or new is None:
        return RULES_UNKNOWN
    pairs = [(old.code, new.code)]
    if (then.settings, then.players) == (now.settings, now.players):
        pairs.append((old.tables, new.tables))
    unlike = [(one, other) for one, other in pairs if one.hash != other.hash]
    sure = [(a, b) for a, b in unlike if a.python == b.python and not (a.pickled or b.pickled)]
    if old.version != new.version or not all(may_differ_in_floats(*pair) for pair in sure):
        return "The rules have changed."
    if sure:
        return "The rules have changed in some fractions: by an edit, or on another processor."
    return RULES_UNKNOWN if unlike else ""


def _value(game: Game, key: str, typed: str) -> str:
    return setting_value(game, key, {"True": True, "False": False}.get(typed, typed))


def _in_the_findings(then: Data, now: Data) -> Iterator[str]:
    """Before version 3, a problem can be told from another only by its topic."""
    has_subjects = all(each.subject is not None for each in then.findings)

    def problems(data: Data) -> list[tuple[Any, str]]:
        return [
            ((f.topic.replace("prices", "choices"), has_subjects and f.subject), f.headline)
            for f in data.findings
            if f.tone == PROBLEM
        ]

    old, new = problems(then), problems(now)
    yield from (f"No longer found: {text}" for key, text in old if key not in dict(new))
    yield from (f"New: {text}" for key, text in new if key not in dict(old))
    for key, text in (each for each in new if each[0] in dict(old)):
        yield f"Still found: {text}" if has_subjects else f"Then: {dict(old)[key]} Now: {text}"


def _moved(then: Data, now: Data) -> Iterator[tuple[Figure, Estimate, Estimate, float]]:
    """Each with its change in half-widths of an interval that holds for all at once."""
    old, new = (_main(data.table) for data in (then, now))
    shared = [key for key in new if key in old and then.aim == now.aim]
    z_widened = intervals.z_score(max(len(shared), 1), confidence=now.confidence)
    widening = z_widened / intervals.z_score(confidence=now.confidence)
    for key in shared:
        (figure, after), (_, before) = new[key], old[key]
        value, low, high = intervals.minus(after, before)
        half = widening * (value - low if value > 0 else high - value)
        if abs(value) > half:
            yield figure, before, after, abs(value) / half if half else math.inf


def _main(table: Sequence[Figure]) -> dict[Any, tuple[Figure, Estimate]]:
    return {
        (each.topic, each.players, each.name, each.measure): (
            each,
            Estimate(each.value, each.low, each.high),
        )
        for each in table
        if each.topic in TOPICS and each.measure in SHARES | OTHERS
        if each.value is not None and each.low is not None and each.high is not None
    }
