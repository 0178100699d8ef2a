"""The game as the engine gets it, with a fixed yardstick."""

from typing import Any

from gameworks import kit
from gameworks.games.sushi_go.rules import Card, Decision, Event, State, play
from gameworks.games.sushi_go.settings import prepare

Action: Any = kit.actions_for(Decision)

WISHES = (
    Card.SQUID, Card.SALMON, Card.TEMPURA, Card.MAKI_3, Card.DUMPLING, Card.SASHIMI,
    Card.WASABI, Card.EGG, Card.MAKI_2, Card.PUDDING, Card.MAKI_1, Card.CHOPSTICKS,
)  # fmt: skip


def by_list(seen: Any, legal: Any, rng: kit.Rng) -> int:
    """Picks the first card of a fixed list that it can, and never uses chopsticks."""
    if seen.decision == Decision.SECOND:
        return int(Action.PASS)
    return int(next((card for card in WISHES if legal[card]), kit.members(legal)[0]))


GAME = kit.Rules(
    name="sushi_go",
    title="Sushi Go",
    players=range(2, 6),
    usual_players=4,
    cards=Card,
    prepare=prepare,
    state=State,
    decisions=Decision,
    play=play,
    events=Event,
    public_events=Event.all_but(),
    taking=["pick", "second"],
    bots={"by_list": by_list},
)
