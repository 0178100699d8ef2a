"""Finds a secret that is kept in a local across an `await`, where `resample` cannot redraw it.

Two games that one seat cannot tell apart are played side by side. When that seat is asked, the
suspended calls and their locals must be the same in both.
"""

import copy
import random
from contextlib import suppress
from typing import Any

from gameworks.checks.result import MistakeError
from gameworks.checks.scenario import Scenario
from gameworks.compiler.call_graph import reachable
from gameworks.engine.expansion.rules import declared_rules, redealing_of, redraw_of
from gameworks.engine.expansion.secrets import has_secrets
from gameworks.engine.game import Game, rules_of
from gameworks.kit.decisions import public
from gameworks.kit.pitfalls import source_line
from gameworks.kit.streams import Rng

DECISIONS = 120
STEPS_SIDE_BY_SIDE = 8


def check_frames(game: Game, seed: int) -> None:
    rules: Any = rules_of(game)
    if not getattr(rules, "frames", None) or rules.legal is None or not has_secrets(rules.state):
        return
    chooser, rng, scenario = random.Random(seed), Rng(), Scenario(game, seed, stop_at_forced=True)
    for number in range(DECISIONS):
        if scenario.state.over:
            scenario = Scenario(game, (seed + number) % 2**64, stop_at_forced=True)
            continue
        allowed, asked = scenario._allowed(), scenario.state.seat
        action, seat = chooser.choice(allowed), chooser.randrange(game.players)
        one, other = copy.copy(scenario), copy.copy(scenario)
        is_announced = (
            rules.decisions._texts[scenario.state.decision] or game.actions._texts[action]
        )
        if not scenario.state._flow.sealing:
            if redraw := redraw_of(rules):
                redraw(other.state, seat, rng)
            other_action = action if is_announced or seat == asked else chooser.choice(allowed)
            _play_side_by_side(rules, seat, (one, other), (action, other_action), chooser)
        scenario._take(action)
    for number in range(DECISIONS):  # a secret may be taken before the first decision
        seat = number % game.players
        one, other = (
            Scenario(game, chooser.randrange(2**64), stop_at_forced=True) for _ in range(2)
        )
        if number == game.players * 4 or one.state.over or other.state.over:
            break
        if one.seen_by(seat) == other.seen_by(seat):
            _compare(rules, seat, one, other)
            action = chooser.choice(one._allowed())
            _play_side_by_side(rules, seat, (one, other), (action, action), chooser)


def _play_side_by_side(
    rules: Any, seat: int, pair: tuple[Scenario, Scenario], actions: Any, rng: random.Random
) -> None:
    one, other = pair
    for _ in range(STEPS_SIDE_BY_SIDE):
        both_continue = False
        with suppress(Exception):  # a redrawn game need not fit what its locals say
            if actions[1] in other._allowed():
                one._take(actions[0])
                other._take(actions[1])
                both_continue = not (one.state.over or other.state.over)
        if not both_continue or one.state.seat != other.state.seat:
            return
        if one.seen_by(seat) != other.seen_by(seat):
            return
        _compare(rules, seat, one, other)
        actions = [rng.choice(one._allowed())] * 2


def _compare(rules: Any, seat: int, one: Scenario, other: Scenario) -> None:
    if one.state.seat != other.state.seat:
        return
    if seat != one.state.seat:
        _compare_cards(rules, seat, one.state, other.state)
        return
    for first, second in zip(rules.frames(one.state), rules.frames(other.state), strict=False):
        if first == second:
            continue
        what = "Which `await` the rules stand at"
        if first.line == second.line:
            name = next(
                name for name in first.locals if first.locals[name] != second.locals.get(name)
            )
            what = "A value that is kept here" if name.endswith("_") else f"The local `{name}`"
        fix = (
            f"{what} differs between games that seat {seat} cannot tell apart, so its search would "
            "know what its bot does not. Keep that in a pile or a field of the State, or pass it "
            "to choose as about=, card= or number=."
        )
        raise MistakeError("a secret in a local", f"{fix}\n{source_line(first.file, first.line)}")


def _compare_cards(rules: Any, seat: int, one: Any, other: Any) -> None:
    """Check a `card=` marked `public` in another seat's question, since a redeal would keep it."""
    redealing = redealing_of(rules)
    if not redealing or one._flow.sealing or not redealing.keeps_card(one):
        return
    (first, *_), (second, *_) = rules.frames(one), rules.frames(other)
    if first.line != second.line or one.question.card == other.question.card:
        return
    # Without `public`, it may be a roll that was told to all.
    if any(each is public for each in reachable([declared_rules(rules).play])):
        raise MistakeError(
            "a hidden card that is called public",
            f"The card= of this question differs between games that seat {seat} cannot tell apart, "
            "so a redeal for that seat would keep a card that it has not seen. Take kit.public "
            "away from it, or show it to all with kit.reveal."
            f"\n{source_line(first.file, first.line)}",
        )
