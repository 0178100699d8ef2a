"""How rules may use a sheet's words and cards, compiled or plain."""

import pytest

import gameworks as gw
from gameworks.files.errors import GameworksError

SHEET = """\
Name,Qty,Type,Hunts,Price,Keyword,Points
Fox,3,Wild Animal,oui,1 egg,,4
Hen,5,Bird,non,2 eggs,,1
"""
RULES = """
from typing import Literal
from gameworks import kit

Card = kit.cards("farm.csv")
Goal = kit.cards("goals.csv", name="Goal")
BIRDS = ("BIRD",)

class Settings(kit.Settings):
    season: Literal["Spring", "autumn"] = kit.setting("Spring", "When it is played.")

class Decision(kit.Names):
    AIM = kit.picks(Goal)

class State(kit.State):
    settings: Settings
    goals: kit.Pile = kit.pile(of=Goal)

def points(state, card):
    return state.cards[card].points

async def play(state):
    fox, hen = state.cards[Card.FOX], state.cards[Card.HEN]
    {}
    kit.best_score_wins(state)

GAME = kit.Rules(
    name="farm", players=range(1, 2), cards=Card, settings=Settings, state=State, play=play,
    decisions=Decision,
)
"""
both_ways = pytest.mark.parametrize("compiled", [False, True])


@pytest.fixture
def farm(tmp_path):
    def write(*lines):
        (tmp_path / "farm.csv").write_text(SHEET)
        (tmp_path / "goals.csv").write_text("Name,Points\nEggs,7\n")
        (tmp_path / "farm.py").write_text(RULES.format("\n    ".join(lines)))
        return str(tmp_path / "farm.py")

    return write


def score(file, compiled=False):
    run = gw.simulate(file, games=1, seed=1, workers=1, compiled=compiled)
    return run.table["score_0"][0]


@both_ways
def test_a_word_matches_in_any_letter_case(farm, compiled):
    true = [
        'fox.type == "Wild Animal"',
        '"BIRD" == hen.type',
        'not hen.type != "Bird"',
        'kind in ("wild animal", "Bird")',
        "kind in BIRDS",
        'state.cards[max(0, 1)].type in ("Bird",)',
        'fox.type not in ["Bird"]',
        'kind in {"bird"}',
        'kind != ""',
        'state.settings.season == "spring"',
    ]
    file = farm(
        "kind = hen.type",
        *(f"state.score[0] += {test}" for test in true),
        "match kind:",
        '    case "Wild Animal": state.score[0] += 100',
        '    case "Bird": state.score[0] += 1',
    )
    assert score(file, compiled) == len(true) + 1


@both_ways
@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (['state.score[0] = hen.type == "brid"'], "Did you mean 'bird'"),
        (['if state.settings.season != "sprung": return'], "Did you mean 'Spring'"),
        (["if hen.hunts: return"], 'neither true nor false.*== "oui"'),
        (["state.score[0] = not hen.hunts"], "neither true nor false"),
        (["state.score[0] = hen.price * 2"], "as a number"),
    ],
)
def test_a_misused_word_is_an_error(farm, compiled, lines, cause):
    with pytest.raises(GameworksError, match=cause):
        score(farm(*lines), compiled)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["kind = fox.type", 'if kind in ("brid", "bird"): return'], "Did you mean 'bird'"),
        (["match fox.type:", '    case "brid": return'], "Did you mean 'bird'"),
        (['if hen.type in {"Bird"}: return'], "Write 'bird'"),
        (["if hen.price <= 3: return"], r"row 2, column E.*numbers=\['Price'\]"),
        (['if hen.keyword == "swift": return'], r"column F \(Keyword\) is blank"),
        (['if hen.points == "1": return'], "holds numbers"),
    ],
)
def test_a_comparison_that_cannot_be_meant_is_an_error(farm, lines, cause):
    with pytest.raises(GameworksError, match=cause):
        score(farm(*lines))


def test_a_word_in_the_settings_matches_in_any_letter_case(farm):
    settings = gw.game(farm("state.score[0] = fox.type == hen.type")).settings
    assert settings.cards.hen.type == "Bird"


@pytest.mark.parametrize(
    "lines",
    [
        ["state.score[0] = state.cards[Goal.EGGS].points"],
        ["state.score[0] = points(state, Goal.EGGS)"],
        ["goal = await kit.choose(state, 0, Decision.AIM)", "points(state, goal)"],
        ["state.score[0] = sum(state.cards[goal].points for goal in state.goals)"],
        ["for goal in range(len(Goal)): state.score[0] += state.cards[goal].points"],
        ["kit.fill(state.goals, state.cards)"],
    ],
)
def test_a_card_of_another_sheet_does_not_index_this_one(farm, lines):
    with pytest.raises(gw.InputError, match=r"farm\.csv.*goals\.csv.*Sheet\[Goal\]"):
        gw.game(farm(*lines))


def test_list_states_the_deck(farm, cli):
    file = farm("state.score[0] = points(state, Card.FOX)")
    assert "8 cards of 2 kinds" in cli("list", file).out
