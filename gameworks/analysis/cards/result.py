"""The result of `gw.card_impact`."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from gameworks.analysis.cards.forks import Forks
from gameworks.analysis.shared.measures import change_cells
from gameworks.analysis.shared.pairs import Pairs
from gameworks.analysis.shared.result import (
    INTERVAL,
    NO_DATA,
    Analysis,
    in_points,
    listed,
    margin_text,
    points,
    verdict_on,
    verdict_table,
)
from gameworks.output.display import Block, Grid, with_interval
from gameworks.runs.provenance import Provenance
from gameworks.stats.fairness import Verdict
from gameworks.stats.intervals import Estimate

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

# Each effect on the game, and the measure that it is a change in.
ON_THE_GAME = {"turns": "turns", "spread": "seat_spread", "tie": "tie", "truncated": "truncated"}
ENDS = ("effect", "low", "high")


@dataclass(frozen=True)
class Card:
    name: str
    title: str
    copies: int
    forks: Forks
    all_blanked: Pairs | None
    one_blanked: Pairs | None

    def on_game(self, measure: str, one_copy: bool = False, among: int = 1) -> Estimate:
        """With the card minus without it."""
        pairs = self.one_blanked if one_copy else self.all_blanked
        # A card that never fired may still have steered the bots.
        if pairs is None or not (self.forks.firings or pairs.differing):
            return NO_DATA
        return pairs.change(measure, among)

    @property
    def cut_short(self) -> bool:
        return any(pairs.cut_short for pairs in (self.all_blanked, self.one_blanked) if pairs)


class CardImpact(Analysis):
    def __init__(
        self, provenance: Provenance, games: int, paired: int, cards: list[Card], margin: float
    ) -> None:
        super().__init__(provenance, games)
        self._paired, self._cards, self._margin = paired, cards, margin
        self._among = max(sum(card.forks.count > 0 for card in cards), 1)

    @cached_property
    def table(self) -> "pd.DataFrame":
        """A row for each card. Shares are fractions, and what has no data is NaN."""
        import pandas as pd

        effects = ["lander", *ON_THE_GAME, *(f"one_{name}" for name in ON_THE_GAME)]
        columns = ["copies", "firings", "forks"]
        columns += [f"{effect}_{end}" for effect in effects for end in ENDS]
        rows = []
        for card in self._cards:
            row = [card.copies, card.forks.firings, card.forks.count, *card.forks.effect()]
            for one_copy in (False, True):
                row += [
                    end for name in ON_THE_GAME.values() for end in card.on_game(name, one_copy)
                ]
            rows.append([*row, card.cut_short])
        index = pd.Index([card.name for card in self._cards], name="card")
        return pd.DataFrame(rows, index, [*columns, "cut_short"])

    @cached_property
    def verdicts(self) -> "pd.DataFrame":
        """For each card: whether it helps the lander, and what it does to the game's length."""
        cells = (([card.name], self._verdict(card)) for card in self._cards)
        table = verdict_table(["card"], cells).set_index("card")
        return table.assign(length=[self._length(card) for card in self._cards])

    def _verdict(self, card: Card) -> Verdict:
        words = "helps", "hurts", "negligible"
        return verdict_on(card.forks.effect(self._among), self.games, self._margin, words)

    def _length(self, card: Card) -> str:
        value, low, high = card.on_game("turns", among=self._among)
        if math.isnan(value):
            return "no data"
        if low == high == 0:
            return "same"
        return "longer" if low > 0 else "shorter" if high < 0 else "undecided"

    @property
    def _ranked(self) -> list[Card]:
        """The best for the lander first, and those with no data last."""
        return sorted(
            self._cards, key=lambda card: -card.forks.effect().value if card.forks.count else 2
        )

    @property
    def finding(self) -> str:
        if not self._cards:
            return f"{self._provenance.title} declares no cards or other components to measure."
        if not any(card.forks.firings for card in self._cards):
            return "No card fired in these games, so there is no data."
        by_word: dict[str, list[Card]] = {}
        for card in self._ranked:
            by_word.setdefault(self._verdict(card).word, []).append(card)
        sentences = []
        for word, place in (("helps", 0), ("hurts", -1)):
            if word in by_word:
                card = by_word[word][place]
                size = 100 * card.forks.effect().value
                sentences.append(f"{card.name} {word} the lander most ({size:+.1f} points).")
        if not sentences:
            bar = margin_text(self._margin)
            sentences.append(f"No card surely moves the lander's win share by more than {bar}.")
        elif "negligible" in by_word:
            idle = listed([card.name for card in by_word["negligible"]])
            sentences.append(f"The lander gets next to nothing from {idle}.")
        return " ".join(sentences)

    def plot(self) -> "Figure":
        from gameworks.output.charts.intervals import Panel, side_by_side

        cards = [card for card in self._ranked if card.copies]
        lander = {card.name: points(card.forks.effect()) for card in cards}
        turns = {card.name: card.on_game("turns") for card in cards}
        panels = [
            Panel("Win share that one firing gives the lander (points)", lander),
            Panel("Turns that its copies add to a game", turns),
        ]
        return side_by_side(self.finding, panels)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"paired_games": self._paired}

    def _blocks(self) -> list[Block]:
        if not self._cards:
            return [f"Card impact. {self._provenance.title}", self.finding]
        blocks: list[Block] = [self._heading("Card impact"), self.finding]
        blocks += ["On the lander: the win share that one firing gives, in points.", self._lander()]
        if self._provenance.players == 1:
            blocks.append("With one player, that is the change in the chance of winning at all.")
        blocks += [
            f"On the game: with every copy minus with blanks, in {self._paired:,} paired games.",
            self._lengths(),
            self._shares(),
        ]
        if any(card.cut_short for card in self._cards):
            blocks.append("* Some games were truncated, so these are changes in a lower bound.")
        return [*blocks, self._provenance.footnote()]

    def _lander(self) -> Grid:
        rows = [
            [
                card.name,
                str(card.copies),
                f"{card.forks.firings / self.games:.2f}",
                *in_points(card.forks.effect()),
                str(self._verdict(card)) if card.forks.count else "",
            ]
            for card in self._ranked
            if card.copies or card.forks.firings
        ]
        return Grid(["Card", "copies", "per game", "effect", INTERVAL, "verdict"], rows)

    def _lengths(self) -> Grid:
        rows = [
            [
                card.name + " *" * card.cut_short,
                *with_interval(card.on_game("turns"), "+.2f"),
                *with_interval(card.on_game("turns", one_copy=True), "+.2f"),
                self._length(card),
            ]
            for card in self._ranked
            if card.copies
        ]
        return Grid(["Card", "turns", INTERVAL, "one copy", INTERVAL, "games are"], rows)

    def _shares(self) -> Grid:
        shown = ("seat_spread", "tie", "truncated")
        rows = [
            [
                card.name,
                *(cell for name in shown for cell in change_cells(name, card.on_game(name))),
            ]
            for card in self._ranked
            if card.copies
        ]
        return Grid(["In points", *(cell for name in shown for cell in (name, INTERVAL))], rows)
