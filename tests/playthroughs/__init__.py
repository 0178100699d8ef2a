"""What each built-in game plays for a seed, held in `GAME.txt` and tied to its versions.

`python -m tests.playthroughs [GAME...]` writes the files, a new game's too. A line that starts
with `==` names a table. Add one by hand, and the command fills it in.
"""

import hashlib
import json
import textwrap
from itertools import groupby
from pathlib import Path

import gameworks as gw
from gameworks.engine.game import rules_of
from gameworks.kit.state import DECIDED
from gameworks.runs.arguments import match_of
from gameworks.version import ENGINE_VERSION

SEED = 1
GAMES, SEARCHED_GAMES = 500, 10
SEARCH = "search:budget=16"
SHORTER = {"catan": {"goal": 4}}
"""Settings for the search, where whole games would take it too long."""


def file_of(name):
    return Path(__file__).with_name(f"{name}.txt")


def heading(name):
    version = rules_of(gw.game(name)).version
    return f"{name}: rules version {version}, engine version {ENGINE_VERSION}, seed {SEED}"


def stored(name):
    """The file's heading, and the text under each table's line."""
    first, *sections = file_of(name).read_text(encoding="utf-8").split("\n== ")
    parts = (section.partition("\n") for section in sections)
    return first.strip(), {table: text.strip() for table, _, text in parts}


def usual_tables(name):
    """The fewest and the most players, each policy that the rules name, and other settings."""
    game = gw.game(name)
    rules, usual = rules_of(game), rules_of(game).default_policy
    policies = [usual, "random", *rules.bots, *rules.ladder, *rules.tactics]
    tables = [(game.players, policy, {}) for policy in policies]
    tables += [(game.players, SEARCH, SHORTER.get(name, {}))] if len(game.actions) else []
    tables += [(players, usual, {}) for players in (rules.players[0], rules.players[-1])]
    for settings in rules.alternatives:
        if not any(key.startswith("policy.") for key in settings):
            tables.append((game.players, usual, settings))
    keys = "players", "policy", "settings"
    return list(dict.fromkeys(json.dumps(dict(zip(keys, each, strict=True))) for each in tables))


def play(name, table):
    """The first game's choices and row, then a hash of many rows, which shows a rare change."""
    table = json.loads(table)
    game = gw.game(name, table["players"], table["settings"])
    match = match_of(game, table["policy"], SEED)
    rows = match.play(range(SEARCHED_GAMES if "search" in str(table["policy"]) else GAMES))
    columns = sorted(rows.columns.names)
    first = ", ".join(f"{column}={rows[column][0]}" for column in columns)
    every = json.dumps([rows[column].tolist() for column in columns])
    lines = [
        *_choices(match),
        f"row: {first}",
        f"{len(rows)} rows: {hashlib.sha256(every.encode()).hexdigest()[:16]}",
    ]
    return "\n".join(textwrap.fill(line, 100, subsequent_indent="    ") for line in lines)


def _choices(match):
    entries = match.play_logged([0]).entries
    chosen = entries[(entries["event"] == DECIDED) & (entries["c"] > 1)]
    for turn, choices in groupby(chosen, lambda entry: entry["turn"]):
        told = (f"{each['seat']}:{match.game.actions[int(each['b'])]}" for each in choices)
        yield f"turn {turn}: {' '.join(told)}"


def write(name):
    versions, before = stored(name) if file_of(name).exists() else ("", {})
    played = {table: play(name, table) for table in dict.fromkeys([*before, *usual_tables(name)])}
    changed = [table for table, text in before.items() if text and text != played[table]]
    if changed and versions == heading(name):
        raise SystemExit(
            f"{name} plays other games at {changed[0]}. If that is meant, raise the `version` of "
            "its Rules, or ENGINE_VERSION, first."
        )
    sections = [heading(name), *(f"== {table}\n{text}" for table, text in played.items())]
    file_of(name).write_text("\n\n".join(sections) + "\n", encoding="utf-8", newline="\n")
