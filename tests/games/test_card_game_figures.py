"""The card games against figures that separate programs simulated from the same rules."""

import pandas as pd
import pytest

import gameworks as gw
from tests.reference import FOLDER

RANDOM_PLAY = pd.read_csv(FOLDER / "card_games.csv").set_index("measure")
DOMINION = pd.read_csv(FOLDER / "dominion.csv")
"""Percentages of 100,000 games between the reference bots, and their mean length."""
FULL_SIZE = 200_000


@pytest.mark.slow
@pytest.mark.parametrize("games", [10_000, pytest.param(FULL_SIZE, marks=pytest.mark.slow)])
@pytest.mark.parametrize("table", list(RANDOM_PLAY.groupby(["game", "players"]).groups), ids=str)
def test_random_play(table, games):
    name, players = table
    figures = RANDOM_PLAY[(RANDOM_PLAY.game == name) & (RANDOM_PLAY.players == players)]
    rows = gw.simulate(gw.game(name, players), "random", games, seed=1).table
    rows = rows.assign(best_score=rows.filter(regex=r"^score_\d").max(axis=1))[figures.index]
    errors = (rows.mean() - figures["mean"]) / (rows.sem() ** 2 + figures.standard_error**2) ** 0.5
    assert (errors.abs() < 4.5).all(), errors


@pytest.mark.slow
@pytest.mark.parametrize(
    ("figures", "games"),
    [
        *(
            pytest.param(row, 20_000, id=row.first)
            for row in DOMINION.query("first != second").itertuples()
        ),
        *(
            pytest.param(row, FULL_SIZE, id=f"{row.first} in full", marks=pytest.mark.slow)
            for row in DOMINION.itertuples()
        ),
    ],
)
def test_dominions_bots(figures, games):
    game = gw.game("dominion", 2, {"kingdom": "smithy,witch,laboratory"})
    seats = [0] if figures.seats == "fixed" else [0, 1]
    parts = []
    for seat in seats:
        bots = [figures.second, figures.first] if seat else [figures.first, figures.second]
        rows = gw.simulate(game, bots, games // len(seats), seed=1 + seat).table
        ends = rows[f"win_{seat}"] == 1, rows[f"win_{1 - seat}"] == 1, rows.outcome == "tie"
        parts.append([*(100 * end.mean() for end in ends), rows.turns.mean()])
    *shares, turns = pd.DataFrame(parts).mean()
    expected = [figures.first_wins, figures.second_wins, figures.tie]
    assert shares == pytest.approx(expected, abs=0.7 if games == FULL_SIZE else 1.5)
    assert turns == pytest.approx(figures.turns, abs=0.3)
