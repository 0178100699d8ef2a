"""Figures simulated by a separate C program, written from the same rules as the engine."""

from pathlib import Path

import pandas as pd

FOLDER = Path(__file__).parent


def cases(game):
    """(players, settings as text, the figures by column) for each table in a game's file."""
    figures = pd.read_csv(FOLDER / f"{game}.csv", keep_default_na=False)
    groups = figures.groupby(["players", "settings"], sort=False)
    return [(players, settings, rows.set_index("column")) for (players, settings), rows in groups]


def disagreements(run, figures):
    """The columns whose mean is more than 4.5 standard errors from the figure."""
    table = run.table.assign(
        tie=run.table.outcome == "tie", truncated=run.table.outcome == "truncated"
    )
    allowed = 4.5 * figures["sd"] * (1 / run.games + 1 / figures["games"]) ** 0.5
    means = table[figures.index].mean()
    return {
        column: (means[column], figures["mean"][column])
        for column in figures.index
        if abs(means[column] - figures["mean"][column]) > allowed[column]
    }
