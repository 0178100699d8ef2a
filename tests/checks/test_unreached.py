"""`check` lists what play never reached, and nothing else."""

import pytest

import gameworks as gw
from tests.wording import mentions

SHEET = "Name,Effect,Worth\nFarm,Income,1\nMill,Incme,2\nKeep,Guard,9\n"
RULES = """
from gameworks import kit

Card = kit.cards("estate.csv")

class Decision(kit.Names):
    BUILD = kit.picks(Card)
    BID = kit.picks(range(3), if_any=True)

def never(state):
    state.score[0] -= 1

def worth(state, card):
    if state.turn > 9:
        raise ValueError("too late")
    if state.cards[card].effect == "income" and kit.fires(state, card, state.seat):
        return state.cards[card].worth
    elif state.cards[card].effect == "guard":
        never(state)  # no guard is built
    return 0

async def play(state):
    for seat in range(state.players):
        kit.begin_turn(state, seat)
        cheap = [card for card in range(len(Card)) if state.cards[card].worth < 5]
        card = await kit.choose(state, seat, Decision.BUILD, cheap)
        state.score[seat] += worth(state, card)
        if state.score[seat] > 50:
            await kit.choose(state, seat, Decision.BID)  # nobody is so rich
            state.score[seat] = 0
        elif await kit.choose(state, seat, Decision.BID, range(2)):
            continue
    kit.best_score_wins(state)

GAME = kit.Rules(name="estate", players=range(2, 3), cards=Card, state=kit.State,
                 decisions=Decision, play=play)
"""


def estate(folder, rules=RULES):
    (folder / "estate.csv").write_text(SHEET)
    (folder / "estate.py").write_text(rules)
    return folder / "estate.py"


def test_words_cards_options_and_lines_are_listed(tmp_path):
    result = gw.check(estate(tmp_path), games=50, seed=1)
    assert result.ok
    found = [(each.kind, each.name, each.detail) for each in result.unreached]
    assert [each for each in found if each[0] in ("card", "option")] == [
        ("card", "mill", "never fired"),
        ("card", "keep", "never fired"),
        ("option", "number_2", "never offered"),
        ("card", "keep", "never offered"),
    ]
    lines = [detail.split("#")[-1].strip() for kind, _, detail in found if kind == "line"]
    assert lines == ["def never(state):", "no guard is built", "nobody is so rich"]
    assert mentions(result, "'incme' ... effect of mill ... 'income' ... estate.py:10")
    assert len(result.to_dict()["unreached"]) == len(found) == 8


@pytest.mark.quick
def test_a_game_that_never_begins_a_turn_has_no_length(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    path = estate(tmp_path, RULES.replace("kit.begin_turn(state, seat)", "pass"))
    assert mentions(gw.check(path, games=5, seed=1), "mistake ... no turns ... kit.begin_turn")
    assert mentions(gw.simulate(path, games=5, seed=1), "length is not known ... kit.begin_turn")
