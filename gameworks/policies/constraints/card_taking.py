"""Which actions take a card: by buying it, drafting it or playing it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gameworks.engine.game import Game, components_of, rules_of
from gameworks.files.errors import unknown
from gameworks.kit.names import NONE, NamesType
from gameworks.kit.sheets.slugs import card_label

# Without `taking` in its Rules, the first of these that a game has counts.
TAKING_VERBS = (
    {"buy", "gain", "take", "draft", "pick", "purchase", "acquire", "recruit", "hire", "claim"},
    {"play", "build", "cast"},
)


class CardAction(NamedTuple):
    """An action that names a card. `names` are the verbs and decisions under which it does so."""

    names: tuple[str, ...]
    decision: int
    action: int
    card: str


@dataclass(frozen=True)
class CardTaking:
    titles: dict[str, str]
    """The title of each card that can be taken, by its label."""
    ways: tuple[str, ...]
    card_of: Any
    """For each kind of decision and each action, an index into `titles`, or NONE."""

    @property
    def cards(self) -> list[str]:
        return list(self.titles)

    def label(self, typed: Any) -> str:
        if (label := card_label(str(typed))) not in self.titles:
            raise unknown("card", typed, self.titles)
        return label

    @property
    def meaning(self) -> str:
        ways = " or ".join(f"“{way.replace('_', ' ')}”" for way in self.ways)
        return f"A seat takes a card when it chooses it at {ways}."


def card_taking_of(game: Game) -> CardTaking:
    titles = card_titles(game)
    offers = _taking_actions(game, list(card_actions(game, titles)))
    offered = {offer.card for offer in offers}
    titles = {card: title for card, title in titles.items() if card in offered}
    indices = {card: index for index, card in enumerate(titles)}
    card_of = np.full((len(game.decisions), len(game.actions)), NONE, np.int32)
    for offer in offers:
        card_of[offer.decision, offer.action] = indices[offer.card]
    return CardTaking(titles, tuple(dict.fromkeys(offer.names[0] for offer in offers)), card_of)


def no_card_taking_message(title: str) -> str:
    return (
        f"No seat of {title} ever chooses a card to buy, draft or play, so this question has no "
        "meaning there. For what a card does when it comes up, ask `cards`."
    )


def card_titles(game: Game) -> dict[str, str]:
    rules = rules_of(game)
    kinds: list[Any] = [rules.cards, *(meaning[0] for meaning in game.actions._meanings if meaning)]
    in_piles = [field.meaning for field in rules.state._fields.values() if field.role == "pile"]
    titles: dict[str, str] = {}
    for kind in dict.fromkeys(kind for kind in kinds if isinstance(kind, NamesType)):
        if kind is rules.cards or kind in in_piles or kind.__name__ == "Card":
            plain = [label.replace("_", " ") for label in kind]
            titles |= dict(zip(kind, getattr(kind, "_titles", plain), strict=True))
    for each in components_of(game):
        titles[each.name] = each.title or titles.get(each.name) or each.name.replace("_", " ")
    return titles


def card_actions(game: Game, cards: dict[str, str]) -> Iterator[CardAction]:
    blocks = getattr(rules_of(game), "blocks", ())
    for decision, kind in enumerate(game.decisions):
        if picks := game.decisions._picks[decision]:
            block = blocks[decision]
            ways: list[Any] = [((kind,), picks, block)]
            if block.moves:
                names = [(move, kind) for move in picks.kind]
                ways = list(zip(names, picks.kind._picks, block.moves, strict=True))
            for way, picked, actions in ways:
                is_named = picked and isinstance(picked.kind, NamesType) and not actions.sets
                for action, label in enumerate(picked.kind if is_named else (), actions.shift):
                    if label in cards:
                        yield CardAction(way, decision, action, label)
            continue
        for action, name in enumerate(game.actions):
            meaning, (verb, _, rest) = game.actions._meanings[action], name.partition("_")
            if meaning and isinstance(meaning[0], NamesType):
                verb, rest = name.rpartition("_")[0], meaning[0][meaning[1]]
            elif name in cards:
                verb, rest = kind, name
            if rest in cards:
                yield CardAction(
                    (verb, kind) if game.decisions[1:] else (verb,), decision, action, rest
                )


def _taking_actions(game: Game, offers: list[CardAction]) -> list[CardAction]:
    if declared := rules_of(game).taking:
        known = list(dict.fromkeys(name for offer in offers for name in offer.names))
        for name in declared:
            if name not in known:
                raise unknown(f"way of `taking` a card in {game.name}:", name, known)
        return [offer for offer in offers if set(offer.names) & set(declared)]
    for words in TAKING_VERBS:
        if found := [o for o in offers if words & set("_".join(o.names).split("_"))]:
            return found
    return [offer for offer in offers if offer.names[0] == offers[0].names[0]]
