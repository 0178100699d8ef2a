"""`choices`, on games whose answers are known."""

import json

import pytest

import gameworks as gw
from tests.analysis.helpers import bazaar, keenest, row
from tests.wording import mentions

FAIR = """
from gameworks import kit

Card = kit.cards("stalls.csv")

class Space(kit.Names):
    MILL = kit.named()
    FARM = kit.named()
    DOCK = kit.named()
    CHAPEL = kit.named()

class State(kit.State):
    deck: kit.Pile = kit.pile(seen_by="nobody")
    row: kit.Market = kit.market(face_up=3)
    hand: kit.PerSeat[kit.Pile] = kit.pile(seen_by="owner")
    coins: int

class Decision(kit.Names):
    ALLER = kit.picks(Space)
    ACHETER = kit.picks(Card, optional=True)
    JOUER = kit.picks(Card, if_any=True)

async def play(state):
    kit.fill(state.deck, state.cards)
    kit.refill(state.row)
    for turn in range(2 * state.players):
        seat = turn % state.players
        kit.begin_turn(state, seat)
        space = await kit.choose(state, seat, Decision.ALLER)
        state.score[seat] += state.chance.below(8) + (space != Space.CHAPEL) * 2
        state.coins = 1 + state.chance.below(4)
        card = await kit.choose(state, seat, Decision.ACHETER, affordable(state))
        if card != kit.NONE:
            kit.take(card, state.row, state.hand[seat])
    for seat in range(state.players):
        while len(state.hand[seat]):
            card = await kit.choose(state, seat, Decision.JOUER, state.hand[seat])
            kit.remove(card, state.hand[seat])
            state.score[seat] += state.cards[card].points
    kit.best_score_wins(state)

def affordable(state):
    return [card for card in state.row if state.cards[card].cost <= state.coins]

def keen(seen, legal, rng):
    if seen.decision == Decision.ALLER:
        return min(kit.members(legal), key=lambda space: (space == Space.CHAPEL) + rng.random())
    cards = [action - len(Space) for action in kit.members(legal)]
    return len(Space) + max(
        [c for c in cards if c < len(Card)], key=lambda c: seen.cards[c].points + rng.random()
    )

GAME = kit.Rules(name="fair", players=range(2, 3), cards=Card, state=State, decisions=Decision,
                 play=play, bots={"keen": keen})
"""


@pytest.fixture(scope="module")
def fair(tmp_path_factory, without_first_check):
    """One copy of each card. The Relic wins at once, and nobody can pay for the Palace."""
    folder = tmp_path_factory.mktemp("fair")
    huts = [f"Hut {n},{1 + n % 3},{1 + n % 3}" for n in range(18)]
    (folder / "stalls.csv").write_text(
        "\n".join(["Name,Cost,Points", "Relic,2,100", "Palace,9,4", *huts])
    )
    (folder / "fair.py").write_text(FAIR)
    return gw.game(folder / "fair.py")


@pytest.fixture(scope="module")
def found(fair):
    return gw.choices(fair, "keen", 6000, seed=1)


def test_it_finds_each_planted_option_and_no_other(found):
    flagged = found.table[~found.table.verdict.isin(["fine", "no verdict"])]
    assert dict(zip(flagged.option, flagged.verdict, strict=True)) == {
        "relic": "too strong",
        "palace": "too weak",
        "chapel": "too weak",
    }
    assert mentions(found.finding, "Relic is too cheap ... Palace costs too much")
    assert found.plot().axes and json.dumps(found.to_dict(), allow_nan=False)


def test_a_card_that_wins_at_once_is_worth_most_of_a_win(found):
    relic = row(found.table, decision="acheter", option="relic")
    assert relic.taken == 1 and relic.low > 0.6 and relic.offered < 0.3


def test_a_card_that_is_played_from_the_hand_gets_no_verdict(found):
    assert set(found.table.query("decision == 'jouer'").verdict) == {"no verdict"}


def test_only_options_are_set_apart_and_a_market_counts_what_cannot_be_paid(found):
    played = found.table.query("decision == 'jouer'")
    assert played.forced.sum() == pytest.approx(2, abs=0.1)  # the last card of each hand
    unaffordable = found.table.query("decision == 'acheter'").groupby("cost").unaffordable.mean()
    assert unaffordable[[1, 3, 9]].tolist() == pytest.approx([0, 0.5, 1], abs=0.06)


def test_the_worth_of_a_space_is_what_two_points_are_worth(fair, found):
    """A seat that once scores 2 less wins as often as its lead, less 2, allows."""
    table = gw.simulate(fair, "keen", 40_000, seed=2).table
    lead = table.score_0 - table.score_1
    lost = ((lead.abs() == 1).mean() + (lead == 0).mean() + (lead.abs() == 2).mean() / 2) / 2
    chapel = row(found.table, option="chapel")
    assert chapel.worth == pytest.approx(-lost, abs=chapel.high - chapel.low)


def test_workers_change_nothing(fair):
    one, two = (gw.choices(fair, "keen", 300, seed=1, workers=n).table for n in (1, 2))
    assert one.equals(two)


def test_the_dearest_card_is_not_too_strong_for_being_the_best():
    table = gw.choices(bazaar(), keenest, 4000, seed=1).table
    jewel = row(table, option="jewel")
    assert (jewel.taken, jewel.verdict) == (1, "fine") and jewel.low > 0


def test_a_card_that_leaves_all_others_unused_is_too_strong():
    table = gw.choices(bazaar(bread_points=5), keenest, 4000, seed=1).table
    assert row(table, option="bread").verdict == "too strong"


def test_a_card_that_gains_more_than_one_of_twice_its_cost_is_too_strong():
    found = gw.choices(bazaar(wine_points=3, rag_points=1), keenest, 8000, seed=1)
    assert mentions(found.finding, "Wine is too cheap ... than from Jewel, which costs far more")


STALLS = """
from gameworks import kit

class Stall(kit.Names):
    {stalls}

class Settings(kit.Settings):
    bonus: int = kit.setting(1, "What the first stall adds.")

class State(kit.State):
    settings: Settings

class Decision(kit.Names):
    VISIT = kit.picks(Stall)

async def play(state):
    for turn in range(12):
        seat = turn % 2
        kit.begin_turn(state, seat)
        stall = await kit.choose(state, seat, Decision.VISIT)
        state.score[seat] += state.chance.below(40) + (stall == Stall.S0) * state.settings.bonus
    kit.best_score_wins(state)

def first(seen, legal, rng):
    return min(kit.members(legal))

GAME = kit.Rules(name="stalls", players=range(2, 3), state=State, decisions=Decision, play=play,
                 settings=Settings, bots={{"first": first}})
"""


def test_an_option_that_crowds_out_its_rivals_is_too_strong_if_it_gains_anything(tmp_path):
    """One visit gains only about 1 win in 100."""
    stalls = "; ".join(f"S{n} = kit.named()" for n in range(8))
    (tmp_path / "stalls.py").write_text(STALLS.format(stalls=stalls))
    game = gw.game(tmp_path / "stalls.py")
    found = gw.choices(game, "first", 20_000, seed=1)
    assert mentions(found.finding, "S0 is too strong ... crowds out its rivals, and gets 100%")
    alike = gw.choices(game.with_settings({"bonus": 0}), "first", 20_000, seed=1)
    assert "too strong" not in set(alike.table.verdict)


@pytest.mark.slow
def test_forks_play_the_same_compiled_or_plain(fair, monkeypatch):
    compiled = gw.choices(fair, "keen", 20, seed=1).table
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    assert gw.choices(fair, "keen", 20, seed=1).table.equals(compiled)


@pytest.mark.quick
def test_a_game_with_no_decisions_is_said_to_have_none():
    found = gw.choices("snakes_and_ladders", seed=1)
    assert "no decisions" in found.finding and found.table.empty
