"""What a few logged games show of a game's options, before any is valued."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from gameworks.analysis.choices.options import Option
from gameworks.analysis.shared.logged_choices import menus_of, what_was_seen
from gameworks.engine.expansion.markets import market_fields
from gameworks.engine.game import Game, rules_of
from gameworks.engine.match import Match
from gameworks.kit.state import DECIDED
from gameworks.policies.network.observation_entries import ObservationEntry, observation_entries

MAX_GAMES, MAX_DECISIONS = 400, 12_000
NEARLY_ALWAYS = 0.98


@dataclass(frozen=True)
class Survey:
    """The arrays have an entry for each option's number."""

    forced: Any
    """How often in a game it was a seat's only option."""
    behind_menu: Any
    """The same, just after the seat chose something like "shop". `forced` leaves these out."""
    is_menu: Any
    """Whether it names no card, and has left a seat with one card as its only option."""
    in_market: Any
    """The turns of a game in which it lay in a market."""
    unaffordable: Any
    """The share of those in which it was not on offer. NaN if there were none."""
    from_hand: set[Any]
    """The families whose options a seat already holds."""
    offers: float
    """The options in a game, over all its decisions. A network takes about as long for each."""


def survey(
    match: Match, options: list[Option], decisions_per_game: float, most: int = MAX_GAMES
) -> Survey:
    game, size = match.game, len(match.game.decisions) * len(match.game.actions)
    games = int(np.clip(MAX_DECISIONS / max(decisions_per_game, 1), 1, most))
    log = match.play_logged(range(games)).entries
    decided = log[log["event"] == DECIDED]
    numbers, is_real = decided["a"] * len(game.actions) + decided["b"], decided["c"] > 1
    is_card = np.isin(np.arange(size), [each.number for each in options if each.is_card])

    menus = menus_of(decided, is_card[numbers])
    is_behind, decision_of = menus >= 0, np.arange(size) // len(game.actions)
    # The policy may never take the action that leads to a card, so all its rivals count too.
    is_menu = ~is_card & np.isin(decision_of, decided["a"][menus[is_behind]])
    forced = np.bincount(numbers[~is_real & ~is_behind], minlength=size) / games
    behind = np.bincount(numbers[is_behind], minlength=size) / games

    seen = _Decisions(match, games, decided[is_real])
    families = defaultdict(list)
    for option in options:
        families[option.family].append(option)
    turns, unaffordable = np.zeros(size), np.full(size, np.nan)
    from_hand = {key for key, own in families.items() if key[1] and seen.are_held(own)}
    for option in (each for each in options if each.kind and each.family not in from_hand):
        turns[option.number], unaffordable[option.number] = seen.in_market(option)
    offers = seen.legal.sum() / games
    return Survey(forced, behind, is_menu, turns / games, unaffordable, from_hand, offers)


class _Decisions:
    """The real choices of some logged games."""

    def __init__(self, match: Match, games: int, choices: Any) -> None:
        self.game = game = match.game
        self.choices = choices
        self.legal, self.observations = what_was_seen(match, games, choices)
        turns = choices["row"].astype(np.int64) << 32 | choices["turn"]
        _, self._first_of_turn, self._turn = np.unique(turns, True, True)
        self._entries = _entries_by_subject(game)
        self._markets = {field.name for field in market_fields(rules_of(game).state)}

    def _offers(self, option: Option) -> Any:
        decision, action = divmod(option.number, len(self.game.actions))
        return np.flatnonzero((self.choices["a"] == decision) & self.legal[:, action])

    def _is_there(self, entry: ObservationEntry, at: Any) -> Any:
        word, shift = divmod(entry.first_bit, 64)
        words = self.observations.view(np.int64)[at, word]
        return words << 64 - shift - entry.bits >> 64 - entry.bits != 0

    def are_held(self, family: list[Option]) -> bool:
        """Whether one of the seat's own fields, such as its hand, has all that is on offer."""
        offers, held = 0, defaultdict[str, int](int)
        for option in family:
            at = self._offers(option)
            offers += len(at)
            for entry in self._entries[option.subject]:
                own = at[self.choices["seat"][at] == entry.seat]
                held[entry.field] += int(self._is_there(entry, own).sum())
        return max(held.values(), default=0) > NEARLY_ALWAYS * offers

    def in_market(self, option: Option) -> tuple[int, float]:
        """The turns in which it lay there, and the share of them in which it was not on offer."""
        lay = np.zeros(len(self._first_of_turn), bool)
        for entry in self._entries[option.subject]:
            if entry.field.partition(".")[0] in self._markets:
                lay |= self._is_there(entry, self._first_of_turn)
        turns, offered = int(lay.sum()), lay[np.unique(self._turn[self._offers(option)])].sum()
        return turns, float(1 - offered / turns) if turns else np.nan


def _entries_by_subject(game: Game) -> dict[Any, list[ObservationEntry]]:
    found = defaultdict(list)
    for entry in observation_entries(game):
        if entry.entity and not entry.meaning:
            kind, index = entry.entity
            found[kind, kind[index]].append(entry)
    return found
