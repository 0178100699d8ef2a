"""Plays `async def` rules on CPython's own coroutines, as a judge of the compiler."""

import textwrap

import numpy as np

import gameworks as gw
from gameworks.engine.driver import seed_game
from gameworks.engine.expansion.rules import declared_rules
from gameworks.engine.game import blank_state_of, layout_of, rules_of
from gameworks.kit import NONE, Rng
from gameworks.kit.names import NamesType
from gameworks.kit.primitives import copy_record, signed
from gameworks.kit.state import count_step
from gameworks.kit.streams import derive_key

HEAD = """
from gameworks import kit
from gameworks.kit import *


class Card(Names):
    ANT = named()
    BEE = named()
    CAT = named()


class Decision(Names):
    NUMBER = picks(range(1, 4))
    CARD = picks(Card)
    MAYBE = picks(Card, optional=True)
    SEAT = picks(Seat)
    FLAG = picks(bool)


class State(kit.State):
    deck: Pile[Card] = pile(seen_by="nobody")
    table: Pile[Card] = pile(seen_by="all")
    hand: PerSeat[Pile[Card]] = pile(seen_by="owner")
    sign: PerSeat[Card] = sealed()
    trace: Counter


def note(state, number):
    state.trace = (state.trace * 31 + number) % 1_000_003
    return number


def dealt(state):
    for card in range(3):
        add(card, state.deck, 3)
    shuffle(state.deck)
    deal(state.deck, state.hand, 2)
    begin_turn(state, 0)
"""
TAIL = """
GAME = Rules(name="sample", players=range(2, 4), state=State, decisions=Decision, play=play)
"""


def written(folder, source):
    """A game with these functions, `play` among them."""
    path = folder / f"sample_{len(list(folder.iterdir()))}.py"
    path.write_text(HEAD + textwrap.dedent(source) + TAIL)
    return path


def rows_by_cpython(game, games, seed):
    return np.array([row_by_cpython(game, index, seed) for index in range(games)]).T


def rows_by_engine(game, games, seed, compiled):
    run = gw.simulate(game, "random", games=games, seed=seed, compiled=compiled)
    return np.concatenate([rows.values for rows in run._source.rows()], axis=1)


def row_by_cpython(game, index, seed):
    rules, layout = rules_of(game), layout_of(game)
    slot = layout.slot()
    state, rng = slot.state, Rng()
    copy_record(state, blank_state_of(game))
    seed_game(slot, derive_key(derive_key(0, signed(seed) - 1), index))
    playing, pick = declared_rules(rules).play(state), None
    while True:
        try:
            question = playing.send(pick)
        except StopIteration:
            break
        if state.over:
            break
        state.seat, block, options = (
            question.seat,
            rules.blocks[question.decision],
            question.options,
        )
        if options is None or isinstance(options, NamesType):
            options = range(block.low, state.players if block.of_seats else block.high)
        actions = {block.shift + option for option in options}
        actions = sorted(actions | {block.passing} if block.optional or not actions else actions)
        state.ledger.decisions += len(actions) > 1
        rng.position = state.ledger.policy_position
        action = actions[rng.below(len(actions))]
        count_step(state.ledger)
        pick = NONE if action == block.passing else action - block.shift
    memory = state._memory[state._offset :]
    return [memory[at : at + 4].cast("i")[0] for at in layout.columns(game.players).values()]
