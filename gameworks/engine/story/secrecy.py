"""Which of the rules' own lines a seat may be told. Where it cannot be sure, it tells nothing."""

from collections import Counter
from typing import Any

from gameworks.compiler.coroutines.picks import PickFacts, pick_facts
from gameworks.compiler.coroutines.routine import AwaitChoose
from gameworks.engine.game import Game, has_secrets, layout_of, rules_of
from gameworks.engine.story.known_cards import pile_places
from gameworks.engine.story.moments import Moments
from gameworks.kit.names import Meaning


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
    kind, pick = game.actions._meanings[action] or (None, 0)
    facts = facts_of_question(game, state)
    if game.actions[action] == "pass" and facts.has_secret_options:
        return False  # a pass is told only if it was a choice, which would betray the options
    is_secret_card = facts.has_secret_options and _lies_face_down(state, kind)
    if layout_of(game).secrets or facts.is_kept_secret or is_secret_card:
        return _sees_card_move(state, moments.state(moment + 1), seat, kind, pick)
    return True


def _lies_face_down(state: Any, kind: Meaning) -> bool:
    fields = state._fields.values()
    return any(field.meaning is kind and field.seen_by in ("owner", "nobody") for field in fields)


def _sees_card_move(before: Any, after: Any, seat: int | None, kind: Meaning, card: int) -> bool:
    """Whether such a card comes into the seat's sight, while no card moves unseen."""
    places = [
        each for each in pile_places(type(before), before.players) if each.field.meaning is kind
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
