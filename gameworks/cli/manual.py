"""What `gameworks list` says about games."""

import inspect
import textwrap
from typing import Any

from pydantic.fields import FieldInfo

from gameworks.engine import catalog
from gameworks.engine.deck_size import deck_size
from gameworks.engine.field_descriptions import describe_field
from gameworks.engine.game import as_game, layout_of, rules_of
from gameworks.files.errors import InputError
from gameworks.kit.contract import Rules
from gameworks.kit.settings import Options, choices, setting_info
from gameworks.output.display import WIDTH, TextTable, as_text
from gameworks.policies.constraints.card_taking import card_taking_of
from gameworks.policies.lookup import REGISTERED, bots, registered
from gameworks.policies.search import SearchParameters, SearchPolicy
from gameworks.runs.provenance import as_typed

Info = dict[str, Any]
MARKS = {"ruling": "(R) ", "assumption": "(A) ", "": ""}


def all_games() -> Info:
    games = []
    for name in catalog.names():
        try:
            games.append(_heading(catalog.find(name)) | {"name": name})
        except InputError as error:  # one broken package must not hide the others
            games.append({"name": name, "title": str(error).split("\n")[0], "players": []})
    return {"games": games}


def one_game(name: str) -> Info:
    game = as_game(name)
    rules = rules_of(game)
    policies: Info = {name: (bot.choose, bot.parameters) for name, bot in bots(game).items()}
    policies["search"] = (SearchPolicy, SearchParameters)
    for other in REGISTERED if len(game.actions) else ():
        if other != "plan" or card_taking_of(game).titles:
            policies.setdefault(other, (registered(other), registered(other).parameters))
    return _heading(rules) | {
        "usual_players": game.players,
        "deck": deck_size(game),
        "settings": _options(rules.settings),
        "default_policy": rules.default_policy,
        "policies": [
            {
                "name": name,
                "meaning": (inspect.getdoc(function) or "").split("\n\n")[0].replace("\n", " "),
                "parameters": _options(parameters or Options),
            }
            for name, (function, parameters) in policies.items()
        ],
        "decisions": list(game.decisions) if len(game.actions) else [],
        "actions": list(game.actions),
        "observation": list(layout_of(game).observation._fields),
        "fields": [
            describe_field(field, game.players)
            for field in layout_of(game).observation._fields.values()
        ],
        "traits": list(layout_of(game).traits),
    }


def _heading(rules: Rules) -> Info:
    return {"name": rules.name, "title": rules.title or rules.name, "players": list(rules.players)}


def _options(model: type[Options]) -> list[Info]:
    defaults = model.read({}).flat()
    return [
        {
            "name": key,
            "default": as_typed(defaults[key]),
            "values": _values(field),
            "basis": setting_info(field).basis,
            "meaning": field.description or "",
        }
        for key, field in model.leaves()
    ]


def _values(field: FieldInfo) -> str:
    limits = setting_info(field)
    values = ", ".join(map(str, choices(field) or limits.of or ()))
    if limits.low is not None and limits.high is not None:
        values = f"{limits.low:,} to {limits.high:,}"
    return values + ("; one value, or one per seat" if limits.per_seat else "")


def _player_range(players: list[int]) -> str:
    return " to ".join(map(str, dict.fromkeys(players[:1] + players[-1:])))


def all_games_text(info: Info) -> str:
    rows = [[game["name"], _player_range(game["players"]), game["title"]] for game in info["games"]]
    hint = "`gameworks list GAME` shows a game's settings and policies."
    return as_text([TextTable(["Game", "players", "title"], rows), hint])


def one_game_text(info: Info) -> str:
    players = _player_range(info["players"])
    lines = [
        f"{info['title']}: {players} players, {info['usual_players']} by default",
        *([f"Deck: {info['deck']}"] if info["deck"] else []),
        "",
        "Settings (--set KEY=VALUE). (R) marks a ruling of ours, (A) an assumption.",
        *_option_lines(info["settings"], 2),
        "",
        f"Policies (--policy NAME:key=value,...). The default is {info['default_policy']}.",
    ]
    for policy in info["policies"]:
        lines.append(_indented(f"{policy['name']}: {policy['meaning']}", 2))
        lines += _option_lines(policy["parameters"], 6)
    lines.append("")
    for title, names in (
        ("Decisions", info["decisions"]),
        ("Actions", _with_ranges(info["actions"])),
        ("Traits", info["traits"]),
    ):
        if names:
            lines.append(_indented(f"{title}: {', '.join(names)}", 0))
    lines += ["", f"Observation, with {info['usual_players']} players"]
    for field in info["fields"]:
        shaped = field["name"] + "".join(f"[{length}]" for length in field["shape"])
        lines.append(_indented(f"{shaped.ljust(34)} {field['meaning']}", 2, 37))
    return "\n".join(lines)


def _option_lines(options: list[Info], indent: int) -> list[str]:
    lines = []
    for option in options:
        values = f" [{option['values']}]" if option["values"] else ""
        start = f"{option['name']} = {option['default'] or '(none)'}".ljust(36 - indent)
        lines.append(
            _indented(f"{start} {MARKS[option['basis']]}{option['meaning']}{values}", indent, 37)
        )
    return lines


def _indented(text: str, indent: int, hanging: int | None = None) -> str:
    later = " " * (hanging or indent + 2)
    return textwrap.fill(text, WIDTH, initial_indent=" " * indent, subsequent_indent=later)


def _with_ranges(names: list[str]) -> list[str]:
    runs: dict[str, list[str]] = {}
    for name in names:
        runs.setdefault(name.rstrip("0123456789"), []).append(name)
    return [f"{run[0]} to {run[-1]}" if run[2:] else ", ".join(run) for run in runs.values()]
