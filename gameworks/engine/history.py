"""Tidy tables of what happened inside games."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gameworks.engine.bag_lines import BAG_EVENTS
from gameworks.engine.expansion.roles import field_at
from gameworks.engine.game import Game, components_of, rules_of
from gameworks.engine.market_lines import MARKET_EVENTS
from gameworks.engine.match import LoggedGames
from gameworks.engine.narration import SEAT_FIELDS, event_field_text
from gameworks.kit.names import NamesType, fields_of
from gameworks.kit.records import dtype_of
from gameworks.kit.rolls import ROLLED
from gameworks.kit.state import DECIDED, ENDED, FIRED, TURN, State

if TYPE_CHECKING:
    import pandas as pd

LOGGED_CHUNK = 1000
"""A log takes far more memory than a row, so logged games are played in small chunks."""


def events_table(game: Game, logged: LoggedGames) -> "pd.DataFrame":
    import pandas as pd

    entries = logged.entries[~np.isin(logged.entries["event"], (TURN, ENDED, *BAG_EVENTS))]
    kinds = entries["event"]
    events = rules_of(game).events
    names = {FIRED: "fired", DECIDED: "decided"} | dict(enumerate(events))
    fields_by_kind = {FIRED: ["component"], DECIDED: ["decision", "action"]}
    fields_by_kind |= {kind: fields_of(text) for kind, text in enumerate(events._texts)}
    engine_words: dict[str, Any] = {
        "component": [component.name for component in components_of(game)],
        "decision": game.decisions,
        "action": game.actions,
    }
    table = pd.DataFrame({"game": logged.rows.games[entries["row"]], "turn": entries["turn"]})
    table["event"] = pd.Series(kinds).map(names)
    table["seat"] = entries["seat"]
    for name in dict.fromkeys(name for fields in fields_by_kind.values() for name in fields):
        numbers, present = np.zeros(len(entries), np.int64), np.zeros(len(entries), bool)
        for kind, fields in fields_by_kind.items():
            if name in fields[:3]:
                numbers[kinds == kind] = entries["abc"[fields.index(name)]][kinds == kind]
                present |= kinds == kind
        column = pd.Series(pd.arrays.IntegerArray(numbers, ~present))
        distinct = np.unique(numbers[present]).tolist()
        if hasattr(rules_of(game).words.get(name), "__getitem__") and name not in SEAT_FIELDS:
            column = column.map(
                {number: event_field_text(game, name, number) for number in distinct}
            )
        elif name in engine_words and not any(
            name in fields_by_kind[k] for k in range(len(events))
        ):
            column = column.map({number: engine_words[name][number] for number in distinct})
        table[name] = column
    if (in_markets := np.isin(kinds, list(MARKET_EVENTS))).any():
        state, rows = rules_of(game).state, entries[in_markets][["a", "b"]].tolist()
        cards = {row: field_at(state, "pile", row[0]).meaning[row[1]] for row in set(rows)}  # type: ignore[index]
        table.loc[in_markets, "event"] = [MARKET_EVENTS[kind] for kind in kinds[in_markets]]
        table.loc[in_markets, "offer"] = [cards[row] for row in rows]
    if (rolled := kinds == ROLLED).any():
        state, rows = rules_of(game).state, entries[rolled][["a", "b"]].tolist()
        dice = {offset: field_at(state, "dice", offset) for offset, _ in set(rows)}
        faces = ((dice[offset].meaning, face) for offset, face in rows)
        table.loc[rolled, "event"] = "rolled"
        table.loc[rolled, "rolled"] = [dice[offset].name for offset, _ in rows]
        shown = [names[face] if isinstance(names, NamesType) else face for names, face in faces]
        table["shows"] = pd.Series(shown, table.index[rolled], object)
    return table


def score_history(logged: LoggedGames) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """For each turn of each game, and its set-up: the row, the turn, and the scores after it."""
    turn_entries = logged.entries[np.isin(logged.entries["event"], (TURN, ENDED))]
    header = np.ascontiguousarray(logged.snapshots[:, : dtype_of(State).itemsize])
    scores = header.view(dtype_of(State))[:, 0]["score"][:, : logged.rows.columns.players]
    return turn_entries["row"], turn_entries["turn"] - (turn_entries["event"] == TURN), scores


def scores_table(logged: LoggedGames) -> "pd.DataFrame":
    import pandas as pd

    rows, turns, scores = score_history(logged)
    players = scores.shape[1]
    return pd.DataFrame(
        {
            "game": logged.rows.games[rows].repeat(players),
            "turn": turns.repeat(players),
            "seat": np.tile(np.arange(players), len(rows)),
            "score": scores.ravel(),
        }
    )
