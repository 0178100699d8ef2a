"""Which of the rules' own lines a seat may be told. Where it cannot be sure, it tells nothing."""

from collections import Counter
from functools import cache
from typing import Any

from gameworks.compiler.call_graph import attributes_read
from gameworks.compiler.coroutines.picks import PickFacts, pick_facts
from gameworks.compiler.coroutines.routine import AwaitChoose
from gameworks.engine.expansion.roles import field_at
from gameworks.engine.expansion.rules import declared_rules
from gameworks.engine.game import Game, has_secrets, layout_of, rules_of
from gameworks.engine.story.known_cards import pile_places
from gameworks.engine.story.moments import Moments
from gameworks.engine.story.picked import NUMBER, passing_action, what_is_picked
from gameworks.kit.contract import Rules
from gameworks.kit.names import NONE, Meaning
from gameworks.kit.piles.markets import OFFERED
from gameworks.kit.state import DECIDED, ENDED, PILES, TURN


def facts_of_question(game: Game, state: Any) -> PickFacts:
    """Of the question that waits in the state. Nothing is known of a game without `play`."""
    if redealing := getattr(rules_of(game), "redealing", None):
        routine, pause, _ = next(redealing.program.waiting_calls(state))
        if isinstance(pause, AwaitChoose):
            return pick_facts(redealing.program, routine, pause)
    return PickFacts()


def is_sealing(state: Any) -> bool:
    """Whether all seats are picking at once."""
    return "_flow" in state._fields and bool(state._flow.sealing)


def hears_event(game: Game, seat: int | None, event: int, concerns: int) -> bool:
    rules = rules_of(game)
    if seat is None or not has_secrets(game) or event in rules.public_events:
        return True
    return seat == concerns and event in rules.private_events


def hears_pick(moments: Moments, moment: int, seat: int | None) -> bool:
    game, (_, _, _, picker, decision, action, _) = moments.game, moments.entry(moment)
    if seat in (None, picker) or not has_secrets(game):
        return True
    state = moments.state(moment)
    if is_sealing(state):
        return False
    if decision in rules_of(game).public_decisions:
        return True
    facts, picked = facts_of_question(game, state), what_is_picked(game, decision, action)
    if facts.has_secret_options and action == passing_action(game, decision):
        return False  # a pass is told only if it was a choice, which would betray the options
    kind, pick = picked or (None, NONE)
    is_secret_thing = facts.has_secret_options and _lies_face_down(state, kind)
    if _has_hidden_fields(game) or facts.is_kept_secret or is_secret_thing:
        return _sees_card_move(game, state, _after_pick(moments, moment), seat, kind, pick)
    return True


def hears_roll(game: Game, seat: int | None, owner: int, offset: int) -> bool:
    seen_by = field_at(rules_of(game).state, "dice", offset).seen_by
    return seat is None or seen_by == "all" or (seen_by == "owner" and seat == owner)


def has_untold_changes(game: Game) -> bool:
    """Whether things may happen that no line tells, so that a seat is told its fields instead."""
    rules = declared_rules(rules_of(game))
    if len(rules.events):
        return has_secrets(game) and not rules.public_events
    return _has_hidden_fields(game) or _uses_chance(rules)


@cache
def _uses_chance(rules: Rules) -> bool:
    return "chance" in attributes_read([rules.play, rules.setup, rules.apply])


def _after_pick(moments: Moments, moment: int) -> Any:
    """The state just before the next decision, turn or draw."""
    moment += 1
    while moments.event(moment) not in (DECIDED, TURN, ENDED, PILES, OFFERED):
        moment += 1
    return moments.state(moment - 1 if moments.event(moment) == OFFERED else moment)


def _has_hidden_fields(game: Game) -> bool:
    """Secrets other than piles, bags and dice. Any pick might be kept in one."""
    fields = rules_of(game).state._fields
    return any(name not in fields or not fields[name].seen_by for name in layout_of(game).secrets)


def _lies_face_down(state: Any, kind: Meaning) -> bool:
    secret = (field for field in state._fields.values() if field.seen_by in ("owner", "nobody"))
    return any((field.meaning or NUMBER) == kind for field in secret)


def _sees_card_move(
    game: Game, before: Any, after: Any, seat: int | None, kind: Meaning, card: int
) -> bool:
    """Whether such a card comes into the seat's sight, while no card moves unseen."""
    places = [
        each for each in pile_places(rules_of(game), game.players) if each.field.meaning is kind
    ]
    arrived: Counter[int] = Counter()
    for place in places:
        old, new = place.known(before, seat), place.known(after, seat)
        if len(new) > len(old) and new.unknown > old.unknown:
            return False
        arrived += new.counter() - old.counter()
    # A card leaves the game in the sight of all.
    in_game = [
        sum((place.known(state, None).counter() for place in places), Counter[int]())
        for state in (before, after)
    ]
    return card in arrived or card in in_game[0] - in_game[1]
