"""Yahtzee, as the engine finds it."""

from gameworks import kit
from gameworks.games.yahtzee.bots import greedy
from gameworks.games.yahtzee.rules import Decision, State, play
from gameworks.games.yahtzee.settings import Settings

GAME = kit.Rules(
    name="yahtzee",
    title="Yahtzee",
    players=range(1, 7),
    settings=Settings,
    state=State,
    decisions=Decision,
    play=play,
    aim={1: "score"},
    bots={"greedy": greedy},
    default_policy="greedy",
    seconds_per_turn=30,
)
