"""Finds a secret that waits in a local, where a resample does not reach it.

Two games that one seat cannot tell apart are played side by side. When that seat is asked, the
calls that wait in them must be alike.
"""

import copy
import random
from contextlib import suppress
from typing import Any

from gameworks.checks.result import MistakeError
from gameworks.checks.scenario import Scenario
from gameworks.compiler.call_graph import reachable
from gameworks.engine.expansion.rules import declared_rules, redealing_of, redraw_of
from gameworks.engine.game import Game, rules_of
from gameworks.kit.decisions import public
from gameworks.kit.pitfalls import source_line
from gameworks.kit.streams import Rng

DECISIONS = 120
STEPS_SIDE_BY_SIDE = 8


def check_frames(game: Game, seed: int) -> None:
    rules: Any = rules_of(game)
    if not getattr(rules, "frames", None) or rules.legal is None:
        return
    lots, rng, table = random.Random(seed), Rng(), Scenario(game, seed, stop_at_forced=True)
    for number in range(DECISIONS):
        if table.state.over:
            table = Scenario(game, (seed + number) % 2**64, stop_at_forced=True)
            continue
        allowed, asked = table._allowed(), table.state.seat
        action, seat = lots.choice(allowed), lots.randrange(game.players)
        one, other = copy.copy(table), copy.copy(table)
        is_told = rules.decisions._texts[table.state.decision] or game.actions._texts[action]
        if not table.state._flow.sealing:
            if redraw := redraw_of(rules):
                redraw(other.state, seat, rng)
            instead = action if is_told or seat == asked else lots.choice(allowed)
            _side_by_side(rules, seat, (one, other), (action, instead), lots)
        table._take(action)
    for number in range(DECISIONS):  # a secret may be taken before the first decision
        seat = number % game.players
        one, other = (Scenario(game, lots.randrange(2**64), stop_at_forced=True) for _ in range(2))
        if number == game.players * 4 or one.state.over or other.state.over:
            break
        if one.seen_by(seat) == other.seen_by(seat):
            _compare(rules, seat, one, other)
            action = lots.choice(one._allowed())
            _side_by_side(rules, seat, (one, other), (action, action), lots)


def _side_by_side(
    rules: Any, seat: int, pair: tuple[Scenario, Scenario], actions: Any, rng: random.Random
) -> None:
    one, other = pair
    for _ in range(STEPS_SIDE_BY_SIDE):
        went_on = False
        with suppress(Exception):  # a redrawn game need not fit what its locals say
            if actions[1] in other._allowed():
                one._take(actions[0])
                other._take(actions[1])
                went_on = not (one.state.over or other.state.over)
        if not went_on or one.state.seat != other.state.seat:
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
    """A redeal for this seat keeps the card of a rival's question if it is called public."""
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
