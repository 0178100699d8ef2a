"""A bot reads the cells of the cards that it may pick."""

import pytest

import gameworks as gw
from gameworks.learning.config import TrainingConfig
from gameworks.learning.training import run_training
from gameworks.policies.network.policy import NetworkPolicy
from gameworks.runs.arguments import match_of

RULES = """
from gameworks import kit

Card = kit.cards("wares.csv")


class Decision(kit.Names):
    BUY = kit.picks(Card)


class State(kit.State):
    deck: kit.Pile[Card] = kit.pile(seen_by="nobody")
    row: kit.Pile[Card] = kit.pile(seen_by="all")
    offered: kit.Counter
    bought: kit.Counter


async def play(state):
    kit.begin_turn(state, 0)
    kit.fill(state.deck, state.cards)
    kit.shuffle(state.deck)
    kit.draw(state.deck, state.row, 3)
    card = await kit.choose(state, 0, Decision.BUY, state.row)
    state.offered, state.bought = Card.RARE in state.row, card == Card.RARE
    state.score[0] = state.cards[card].points - state.cards[card].cost
    kit.best_score_wins(state)


GAME = kit.Rules(
    name="wares", players=range(1, 2), cards=Card, state=State, decisions=Decision, play=play,
    aim="score",
)
"""


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    """The card Rare has no copy, so a bot that is trained here never sees it."""
    folder = tmp_path_factory.mktemp("wares")
    cards = [f"Ware {n},1,{n % 4 * 2},{n // 4 * 2}" for n in range(16)]
    (folder / "wares.csv").write_text("\n".join(["Name,Qty,Points,Cost", "Rare,0,6,0", *cards]))
    (folder / "wares.py").write_text(RULES)
    return gw.game(folder / "wares.py")


@pytest.fixture(scope="module")
def bot(game):
    trained = run_training(TrainingConfig(game, 1, 150_000), 1, quiet=True)
    return NetworkPolicy("trader", trained.checkpoints[-1], None)


def share_bought(game, bot, **cells):
    settings = {f"cards.rare.{key}": value for key, value in {"copies": 1, **cells}.items()}
    rows = match_of(game.with_settings(settings), bot, 1).play(range(3000))
    return rows["bought"].sum() / rows["offered"].sum()


def test_it_judges_a_card_that_it_has_never_seen_and_a_changed_cost(game, bot):
    assert not bot._weights.description.effects  # so only the cells can tell it
    free, dear = (share_bought(game, bot, cost=cost) for cost in (0, 6))
    assert free > 0.6
    assert dear == pytest.approx(1 / 3, abs=0.1)  # it is then an average card, among three
    assert share_bought(game, bot, points=0, cost=6) < 0.1


def test_a_bot_says_which_cells_have_changed_since_it_learnt(game, bot, capsys):
    gw.simulate(game, bot, 10, seed=1)
    assert "another version" not in capsys.readouterr().err
    gw.simulate(game.with_settings({"cards.rare.cost": 5}), bot, 10, seed=1)
    assert "cards.rare.cost was 0 and is now 5" in capsys.readouterr().err
