"""Costs and typed columns, several sheets in one game, decks by a column, and markets."""

import textwrap

import pytest

import gameworks as gw
from gameworks import kit
from gameworks.engine.sheet_cells import sheet_cells
from gameworks.kit import NONE, Bag
from tests.wording import mentions

pytestmark = pytest.mark.quick

Resource = kit.resources("wood", "stone", "coin")

FILES = {
    "buildings.csv": """\
        Name,Level,Cost,Yields,Points
        Farm,1,2 wood,Wood,1
        Hut,1,wood,,0
        Well,1,1 stone,Stone,0
        Mill,2,"2 wood, 1 stone",Coin,3
        """,
    "goals.csv": """\
        Needs,Points
        Mill,5
        Farm,3
        """,
    "town.py": """\
        from gameworks import kit
        from gameworks.kit import Array, Market, PerSeat, Pile, Sheet, choose

        class Level(kit.Names):
            LEVEL = kit.named(2, first=1)

        Resource = kit.resources("wood", "stone", "coin")
        Building = kit.cards(
            "buildings.csv", name="Building", cost=Resource,
            columns={"Level": Level, "Yields": Resource},
        )
        Goal = kit.cards("goals.csv", name="Goal", name_column=None, columns={"Needs": Building})

        class Decision(kit.Names):
            BUILD = kit.picks(Building, "{seat} builds the {pick}.")

        class State(kit.State):
            buildings: Sheet[Building]
            goals: Sheet[Goal]
            stock: kit.Bag[Resource]
            decks: Array[Pile[Building]] = kit.piles(Level, seen_by="nobody")
            rows: Array[Market[Building]] = kit.market(Level, face_up=2)
            built: PerSeat[Pile[Building]] = kit.pile()

        async def play(state):
            kit.gain(state.stock, (9, 9, 0))
            kit.fill_decks(state.decks, state.buildings)
            for row in state.rows:
                kit.refill(row)
            for _ in range(3):
                kit.begin_turn(state, 0)
                card = await choose(state, 0, Decision.BUILD, [c for r in state.rows for c in r])
                kit.take(card, state.rows[state.buildings[card].level], state.built[0])
                kit.pay(state.stock, state.buildings[card].cost)
                if state.buildings[card].yields != kit.NONE:
                    kit.gain(state.stock, state.buildings[card].yields)
                state.score[0] += state.buildings[card].points
            for goal in range(len(Goal)):
                if state.goals[goal].needs in state.built[0]:
                    state.score[0] += state.goals[goal].points
            kit.best_score_wins(state)

        GAME = kit.Rules(
            name="town", players=range(1, 2), state=State, decisions=Decision, play=play,
            cards=Building,
        )
        """,
}


@pytest.fixture
def town(tmp_path):
    def load(old="", new="", **settings):
        assert not old or any(old in text for text in FILES.values())
        for name, text in FILES.items():
            (tmp_path / name).write_text(textwrap.dedent(text).replace(old, new))
        return gw.game(tmp_path / "town.py", settings=settings)

    return load


@pytest.fixture
def sheet(tmp_path):
    def read(text, **arguments):
        (tmp_path / "cards.csv").write_text(text)
        cards = kit.cards(tmp_path / "cards.csv", **arguments)
        return cards._settings(kit.Settings, frozenset(cards._sheet.column_names))().cards

    return read


def build(game, *names):
    table = gw.scenario(game, decks=[["well"], []], rows=[["farm", "hut"], ["mill"]])
    return table.choose(*names)


@pytest.mark.parametrize(
    "text",
    [
        'Name,Cost\nFarm,"2 wood, 1 coin"\nHut,\n',
        "Name,Wood,Coins\nFarm,2,1\nHut,,0\n",
        "Name,Coin cost,Cost (wood),Wood\nFarm,1,2,7\nHut,0,,7\n",
    ],
)
def test_a_cost_is_read_from_one_column_or_from_one_for_each_resource(sheet, text):
    cards = sheet(text, cost=Resource)
    assert (cards.farm.cost, cards.hut.cost) == ((2, 0, 1), (0, 0, 0))


def test_other_columns_hold_amounts_or_names(sheet):
    text = "Name,Reward,Yields\nFarm,3 coins,Stone\nHut,-,-\n"
    cards = sheet(text, columns={"Reward": Bag[Resource], "Yields": Resource})
    assert (cards.farm.reward, cards.farm.yields) == ((0, 0, 3), Resource.STONE)
    assert (cards.hut.reward, cards.hut.yields) == ((0, 0, 0), NONE)


@pytest.mark.parametrize(
    ("text", "arguments", "words"),
    [
        ("Name,Cost\nA,wood\nB,2 wod\n", {}, "row 3, column B (Cost): '2 wod' ... mean 'wood'"),
        ("Name,Cost\nA,3\n", {}, "row 2, column B ... each with its resource"),
        ("Name,Wood\nA,1\nB,-1\n", {}, "row 3, column B (Wood) ... whole number from 0"),
        ("Name,Wood\nA,1\nB,X\n", {}, "row 3, column B (Wood) ... replace="),
        ("Name,Price\nA,wood\n", {}, "no column for the cost"),
        ("Name,Cost,Cost wood\nA,wood,1\n", {}, "B (Cost) and C (Cost wood) both"),
        ("Name,Coin,Coins\nA,1,1\n", {}, "B (Coin) and C (Coins) mean the same"),
        ("Name,Wood,Y\nA,1,Ston\n", {"columns": {"Y": Resource}}, "row 2, column C ... 'stone'"),
        ("Name,Wood\nA,1\n", {"columns": {"Y": Resource}}, "in `columns` ... 'Y'"),
        ("Name,Wood\nA,1\n", {"columns": {"Wood": int}}, "class of Names"),
    ],
)
def test_a_cell_that_does_not_fit_its_type_is_refused(sheet, text, arguments, words):
    with pytest.raises(gw.InputError) as error:
        sheet(text, cost=Resource, **arguments)
    assert mentions(error.value, words)


def test_a_misspelt_heading_does_not_drop_out_of_a_cost(tmp_path):
    (tmp_path / "cards.csv").write_text("Name,Copies,Wood,Stoen\nFarm,1,2,1\nHut,2,1,0\n")
    cards = kit.cards(tmp_path / "cards.csv", cost=Resource)

    async def play(state):
        state.score[0] = state.cards[0].cost[Resource.STONE]

    with pytest.raises(gw.InputError) as error:
        gw.game(kit.Rules(name="x", players=range(1, 2), state=kit.State, play=play, cards=cards))
    assert mentions(error.value, "column D (Stoen) ... spell it 'stone'")


def test_a_resource_may_have_accents_and_spaces(sheet):
    kinds = kit.resources("blé", "iron ore")
    assert sheet("Name,Blé,Iron ore\nFarm,2,1\n", cost=kinds).farm.cost == (2, 1)
    assert sheet("Name,Cost\nFarm,2 Blés + iron-ore\n", cost=kinds).farm.cost == (2, 1)


def test_the_rules_read_each_sheet(town):
    table = build(town(), "mill", "farm", "hut")
    assert table.stock == {"wood": 5, "stone": 8, "coin": 1}
    assert table.score == [3 + 1 + 5 + 3]


def test_each_cell_that_is_read_is_a_setting(town):
    changes = {
        "buildings.mill.cost.stone": "4",
        "buildings.farm.yields": "Coin",
        "goals.goal_1.needs": "well",
        "goals.goal_2.points": 10,
    }
    game = town(**changes)
    table = build(game, "mill", "farm", "hut")
    assert table.stock == {"wood": 4, "stone": 5, "coin": 2}
    assert table.score == [3 + 1 + 10]
    buildings, goals = ({c.name: c.cells for c in each} for each in sheet_cells(game).values())
    assert buildings["cost.stone"] == (0, 0, 1, 4)
    assert buildings["yields"] == ("coin", "", "stone", "coin")
    assert goals == {"copies": (1, 1), "needs": ("well", "farm"), "points": (5, 10)}


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("buildings.mill.cost", 3, "each resource ... buildings.mill.cost.wood"),
        ("buildings.mill.cost.wood", -1, "buildings.mill.cost.wood ... from 0"),
        ("buildings.mill.yields", "gold", "buildings.mill.yields ... 'gold'"),
    ],
)
def test_a_faulty_setting_is_refused(town, key, value, words):
    with pytest.raises(gw.InputError) as error:
        town(**{key: value})
    assert mentions(error.value, words)


@pytest.mark.slow
def test_a_stored_run_keeps_the_cells_of_every_sheet(town, tmp_path):
    game = town(**{"goals.goal_2.points": 10, "buildings.hut.cost.stone": 2})
    run = gw.simulate(game, games=5, seed=1, compiled=False, out=tmp_path / "run")
    assert str(gw.load(tmp_path / "run").replay(3)) == str(run.replay(3))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("state.goals[goal].points", "state.buildings[goal].points", "goals.csv ... state.goals"),
        (
            "state.goals[goal].points",
            "state.goals[state.goals[goal].needs].points",
            "buildings.csv",
        ),
        ("state.goals[goal].needs in", "goal in", "state.built[0] ... goals.csv"),
        ("kit.take(card,", "kit.take(Goal.GOAL_1,", "goals.csv"),
        ("[c for r in state.rows for c in r]", "range(len(Goal))", "Decision.BUILD ... goals.csv"),
        ("yields != kit.NONE", 'yields == "wood"', "Resource.WOOD"),
        ("kit.fill_decks(", "kit.fill(", "kit.fill_decks"),
        ('"Level": Level, ', "", "which deck ... columns="),
        ("Hut,1,", "Hut,,", "row 3, column B (Level) ... no deck"),
        ('name="Goal"', 'name="Building"', 'both called Building ... name="Goal"'),
        ('Level, seen_by="nobody"', "Level", "no deck refills rows"),
        ("kit.pile()", 'kit.pile()\n    box: Pile = kit.pile("nobody")', 'deck="decks"'),
    ],
)
def test_a_mistake_in_the_rules_is_refused_before_play(town, old, new, words):
    with pytest.raises(gw.InputError) as error:
        town(old, new)
    assert mentions(error.value, words)


def test_each_card_starts_in_the_deck_of_its_column(town):
    table = gw.scenario(town(**{"buildings.hut.level": "level_2", "buildings.well.copies": 3}))
    cards = {level: sorted(table.decks[level] + table.rows[level]) for level in table.decks}
    assert cards == {"level_1": ["farm", "well", "well", "well"], "level_2": ["hut", "mill"]}
    assert [len(row) for row in table.rows.values()] == [2, 2]
    assert table.seen_by(0).decks[0].unknown == 2


def test_a_market_replaces_a_card_in_its_place_while_its_deck_lasts(town):
    table = build(town(), "farm")
    assert (table.rows["level_1"], table.built) == (["well", "hut"], [["farm"]])
    assert table.choose("well").rows == {"level_1": ["hut"], "level_2": ["mill"]}


def test_the_size_of_a_market_is_a_setting(town):
    tables = (gw.scenario(town(rows_face_up=size)) for size in (1, 3))
    assert [len(table.rows["level_1"]) for table in tables] == [1, 3]


def test_discards_make_a_new_deck_for_a_market(town):
    table = build(town(), "mill")
    kit.refill(table.state.rows[1], table.state.built[0])
    assert (table.rows["level_2"], table.built) == (["mill"], [[]])
    with pytest.raises(gw.InputError, match="no market"):
        kit.refill(table.state.built[0])


def test_the_log_has_what_was_offered_and_taken(town):
    run = gw.simulate(town(), games=1, seed=1, compiled=False)
    events = run.events()
    offered, taken = (list(events[events.event == kind].offer) for kind in ("offered", "taken"))
    assert sorted(offered) == ["farm", "hut", "mill", "well"]
    assert taken == list(events[events.event == "decided"].action)
    assert "Now on offer: Mill." in str(run.replay(0))
