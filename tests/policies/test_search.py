import random

import numpy as np
import pytest

import gameworks as gw
from gameworks.policies.lookup import resolve

CHICKS = gw.game("gigantomaskmarade")


SEARCHERS = pytest.mark.parametrize("policy", ["search:budget=64,caution=0", "mcts:budget=64"])


def choices_before_and_after(policy, tamper):
    """What it does at many decisions, and what it does once `tamper` has changed each."""
    player = resolve(CHICKS, policy)._seat(CHICKS, True)[0]
    workspace = np.empty(player.workspace_bytes, np.uint8)
    batch = gw.Batch(CHICKS, 200, seed=1)
    for _ in range(9):
        batch.step(batch.legal.argmax(axis=1))

    def choice(slot):
        slot.parameters, slot.workspace = player.parameters, workspace
        return player.entry(slot)

    slots = [batch._slots.slot(number) for number in np.flatnonzero(~batch.done).tolist()]
    before = [choice(slot) for slot in slots]
    for slot in slots:
        tamper(slot)
    return before, [choice(slot) for slot in slots]


@SEARCHERS
def test_search_reads_neither_the_hidden_cards_nor_the_coming_dice(policy):
    lots = random.Random(1)

    def change_all_that_is_hidden(slot):
        state = slot.state
        unseen = [n for n in state.face_down if n not in state.glimpsed[state.seat]]
        state.card[unseen] = lots.sample(state.card[unseen].tolist(), len(unseen))
        state.ledger.key, state.chance.position = lots.getrandbits(63), lots.getrandbits(63)

    before, after = choices_before_and_after(policy, change_all_that_is_hidden)
    assert before == after


@SEARCHERS
def test_the_same_comparison_notices_when_search_is_given_other_samples(policy):
    before, after = choices_before_and_after(
        policy, lambda slot: setattr(slot.state.ledger, "policy_position", 12345)
    )
    assert np.mean(np.array(before) != after) > 0.1


def test_search_plays_tic_tac_toe_better_with_a_larger_budget():
    def share(policy):
        return gw.simulate("tic_tac_toe", ["random", policy], 1500, seed=1).win_rates().share[1]

    assert 0.5 < share("search:budget=16") < share("search:budget=512") - 0.03
    assert share("search") > 0.88


def test_search_is_the_same_in_plain_python():
    runs = [
        gw.simulate("tic_tac_toe", "search:budget=8", 4, 1, compiled=on) for on in (True, False)
    ]
    assert runs[0].table.equals(runs[1].table)


def test_playouts_leave_no_trace_in_a_replay():
    run = gw.simulate("tic_tac_toe", "search:budget=32", 1, seed=1)
    assert str(run.replay(0)).count("marks square") == run.table.turns[0]


def test_search_hands_other_parameters_to_its_base():
    assert resolve(CHICKS, "search:budget=8,rob=2")._base.name == "greedy:rob=2"
    with pytest.raises(gw.InputError, match="Did you mean 'budget'"):
        resolve(CHICKS, "search:budgte=8")
