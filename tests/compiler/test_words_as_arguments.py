"""A word of a sheet can be handed to a function, which compares cells with it."""

import re

import pytest

import gameworks as gw
from gameworks.compiler.desugar import as_compiled, desugared
from gameworks.files.errors import CompileError
from tests.wording import mentions

RULES = """
from gameworks import kit

Card = kit.cards("deck.csv")

def worth(state, kind, times=1):
    return times * sum(state.cards[c].cost for c in range(len(Card)) if state.cards[c].type == kind)

def repeated(state, kind, left):
    return worth(state, kind=kind) + repeated(state, kind, left - 1) if left else 0

async def play(state):
    kit.begin_turn(state, 0)
    state.score[0] = worth(state, "action", 100) + repeated(state, "Treasure", 2)
    match state.cards[Card.MOAT].type:
        case "action":
            state.score[0] += 1000 * await kit.choose(state, 0, Decision.BID, [1])
    kit.best_score_wins(state)

class Decision(kit.Names):
    BID = kit.picks(range(2))

GAME = kit.Rules(
    name="shop", players=range(1, 2), cards=Card, state=kit.State, decisions=Decision, play=play
)
"""


def test_each_call_compares_with_its_own_word(tmp_path):
    (tmp_path / "deck.csv").write_text("Name,Qty,Cost,Type\nGold,1,6,Treasure\nMoat,1,2,Action\n")
    (tmp_path / "shop.py").write_text(RULES)
    run = gw.simulate(tmp_path / "shop.py", games=1, seed=1, workers=1)
    assert run.table["score_0"].tolist() == [1212]


def test_a_word_that_is_known_only_during_play_is_refused_with_a_fix(tmp_path):
    (tmp_path / "deck.csv").write_text("Name,Qty,Cost,Type\nGold,1,6,Treasure\nMoat,1,2,Action\n")
    either = 'state.cards[0].type == ("action", "treasure")[state.turn]'
    (tmp_path / "shop.py").write_text(re.sub(r'worth\(state, "action".*', either, RULES))
    with pytest.raises(CompileError) as refusal:
        gw.simulate(tmp_path / "shop.py", games=1, seed=1, workers=1)
    assert mentions(refusal.value, "only during play ... columns=")


def length(word, left):
    return len(word) + (length(word, left - 1) if left else 0)


def doubled(word):
    word = word + word
    return len(word)


def lengths():
    return length("ant", 1), doubled("bee")


@pytest.mark.quick
def test_a_function_may_call_itself_with_the_word_or_change_it():
    assert desugared(lengths)() == lengths() == (6, 6)
    assert [code.co_name for code in as_compiled([lengths])] == ["lengths", "length"]
