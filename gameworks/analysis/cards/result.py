"""The result of `gw.card_impact`."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from gameworks.analysis.cards.forks import Forks
from gameworks.analysis.shared import measures
from gameworks.analysis.shared.pairs import Pairs
from gameworks.analysis.shared.result import (
    Analysis,
    Headline,
    gap_cells,
    in_points,
    listed,
    verdict_table,
)
from gameworks.engine.narration import capitalise
from gameworks.output.display import Block, TextTable, with_interval
from gameworks.runs.provenance import Provenance
from gameworks.stats.intervals import NO_DATA, Estimate
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.tally import Tally
from gameworks.stats.verdicts import NO_VERDICT, Verdict, agreed, direction

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

ENDS = ("effect", "low", "high")
WORDS = ("helps", "hurts", "negligible")
MUTED = (
    "A muted card stays in the game with its numbers, and only its effect is skipped. For what "
    "one copy does, compare a change of cards.NAME.copies."
)


@dataclass(frozen=True)
class Card:
    name: str
    title: str
    copies: int
    forks: Forks
    all_blanked: Pairs | None
    one_blanked: Pairs | None

    def on_game(self, measure: str, one_copy: bool = False, family_size: int = 1) -> Estimate:
        """With the card minus without it."""
        pairs = self.one_blanked if one_copy else self.all_blanked
        # A card that never fired may still have steered the bots.
        if pairs is None or not (self.forks.firings or pairs.differing):
            return NO_DATA
        return pairs.change(measure, family_size)

    @property
    def is_cut_off(self) -> bool:
        return bool(self.all_blanked and self.all_blanked.is_cut_off)

    @property
    def cut_short(self) -> bool:
        return any(pairs.cut_short for pairs in (self.all_blanked, self.one_blanked) if pairs)


@dataclass(frozen=True)
class Kind:
    """What sort of thing a game's components are, which decides how they are spoken of."""

    from_sheet: bool
    are_counted: bool
    """A bare list of names does not say how many copies there are."""
    on_a_board: bool

    @property
    def who(self) -> str:
        """The seat that sets one off."""
        return "the lander" if self.on_a_board else "its player"

    @property
    def noun(self) -> str:
        return "card or square" if self.on_a_board else "card"

    @property
    def by_the_copy(self) -> bool:
        return self.are_counted and not self.from_sheet


class CardImpact(Analysis):
    def __init__(
        self,
        provenance: Provenance,
        tally: Tally,
        games: int,
        cards: list[Card],
        metric: PayoffMetric,
        kind: Kind,
    ) -> None:
        super().__init__(provenance, games)
        self._tally, self._cards, self._metric = tally, cards, metric
        self._by_name = {card.name: card for card in cards}
        self._kind, self._spread = kind, measures.spread(tally.columns)
        # Each effect on the game, and the measure that it is a change in.
        self._on_game = {"turns": "turns", "spread": self._spread}
        self._on_game |= {"tie": "tie", "truncated": "truncated"}
        self._among = max(sum(card.forks.count > 0 for card in cards), 1)

    @cached_property
    def table(self) -> "pd.DataFrame":
        """A row for each card. Shares are fractions, and what has no data is NaN."""
        import pandas as pd

        effects = ["lander", *self._on_game, *(f"one_{name}" for name in self._on_game)]
        columns = ["copies", "firings", "forks"]
        columns += [f"{effect}_{end}" for effect in effects for end in ENDS]
        rows = []
        for card in self._cards:
            row = [card.copies, card.forks.firings, card.forks.count, *card.forks.effect()]
            for one_copy in (False, True):
                row += [
                    end for name in self._on_game.values() for end in card.on_game(name, one_copy)
                ]
            rows.append([*row, card.cut_short])
        index = pd.Index([card.name for card in self._cards], name="card")
        table = pd.DataFrame(rows, index, [*columns, "cut_short"])
        return table if self._kind.are_counted else table.assign(copies=math.nan)

    @cached_property
    def verdicts(self) -> "pd.DataFrame":
        """For each card: whether it helps the lander, and what it does to the game's length."""
        cells = (([card.name], self._verdict(card)) for card in self._cards)
        table = verdict_table(["card"], cells).set_index("card")
        return table.assign(length=[self._length(card) for card in self._cards])

    def _verdict(self, card: Card) -> Verdict:
        effect = card.forks.effect(self._among)
        own = self._metric.verdict(effect, self._among, self.games, WORDS)
        return own.checked_by(other._verdict(other._by_name[card.name]) for other in self._others)

    @property
    def _headlines(self) -> list[Headline]:
        metric = self._metric
        return [
            Headline(
                f"the effect of {card.title}",
                metric.unit,
                metric.scale,
                card.forks.effect,
                self._among,
                lambda effect: metric.verdict(effect, self._among, self.games, WORDS).word,
            )
            for card in self._cards
        ]

    def _length(self, card: Card) -> str:
        change = card.on_game("turns", family_size=self._among)
        if math.isnan(change.value):
            return "no data"
        word = NO_VERDICT if card.is_cut_off else direction(change, ("longer", "shorter"))
        return agreed(word, (other._length(other._by_name[card.name]) for other in self._others))

    @property
    def _needed_to_end(self) -> str:
        """A sentence on the cards without which games do not end, if they do with them."""
        needed = [
            f"{card.title} ({card.all_blanked.cut_off[0]:.1%})"
            for card in self._cards
            if card.all_blanked and card.is_cut_off and not self._tally.is_cut_off
        ]
        return f"Many games are cut off without the effect of {listed(needed)}." if needed else ""

    @property
    def _ranked(self) -> list[Card]:
        """The best for the lander first, and those with no data last."""
        sign = self._metric.sign
        return sorted(
            self._cards,
            key=lambda card: -sign * card.forks.effect().value if card.forks.count else math.inf,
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
        sentences, who = [], self._kind.who
        for word, place in (("helps", 0), ("hurts", -1)):
            if word in by_word:
                card = by_word[word][place]
                size = self._metric.amount(card.forks.effect().value, "+.1f")
                sentences.append(f"{capitalise(card.title)} {word} {who} most ({size}).")
        noun, bar = self._metric.noun, self._metric.margin_text
        if not sentences:
            sentences.append(f"No card surely moves {who}'s {noun} by more than {bar}.")
            sentences.append(self._nearest)
        elif "negligible" in by_word:
            idle = listed([card.title for card in by_word["negligible"]])
            sentences.append(f"The effect of {idle} is worth under {bar} to {who}.")
        cut = self._tally.cut_off_text * self._tally.is_cut_off
        return " ".join(filter(None, [cut, *sentences, self._needed_to_end]))

    @property
    def _nearest(self) -> str:
        """A sentence on the largest effect, if that differs from none."""
        differing = [card for card in self._cards if self._verdict(card).difference]
        if not differing:
            return ""
        card = max(differing, key=lambda card: abs(card.forks.effect().value))
        answer = self._metric.answer(self._verdict(card), card.forks.effect().value)
        return f"With {card.title} and without, it {answer}."

    def plot(self) -> "Figure":
        from gameworks.output.charts.intervals import Panel, side_by_side

        cards = [card for card in self._ranked if card.copies]
        effects = {card.title: self._metric.scaled(card.forks.effect()) for card in cards}
        turns = {c.title: NO_DATA if c.is_cut_off else c.on_game("turns") for c in cards}
        words = {card.title: self._verdict(card).word for card in cards}
        lengths = {card.title: self._length(card) for card in cards}
        panels = [
            Panel(self._lander_axis, effects, verdicts=words),
            Panel("Turns that its copies add to a game", turns, verdicts=lengths),
        ]
        return side_by_side(self.finding, panels)

    @property
    def _lander_axis(self) -> str:
        noun, unit = self._metric.noun.capitalize(), self._metric.unit
        return f"{noun} that one firing gives {self._kind.who} ({unit})"

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | self._metric.to_dict() | {"paired_games": self._tally.games}

    def _blocks(self) -> list[Block]:
        if not self._cards:
            return [f"Card impact. {self._provenance.title}", self.finding]
        blocks: list[Block] = [self._heading("Card impact"), self.finding]
        metric, is_solo = self._metric, self._provenance.players == 1
        blocks += [
            f"On {self._kind.who}: the {metric.noun} that one firing gives, in {metric.unit}.",
            self._lander(),
            *metric.notes,
        ]
        if not (self._tally.is_contest or metric.scoring):
            alone = "With one player" if is_solo else "Where all win together"
            blocks.append(f"{alone}, that is the change in the chance of winning at all.")
        sides = "as it is minus with the card muted"
        blocks += [
            "On the game: "
            f"{sides if self._kind.from_sheet else 'with every copy minus with blanks'}, "
            f"in {self._tally.games:,} paired games." + f" {MUTED}" * self._kind.from_sheet,
            self._lengths(),
            self._shares(),
        ]
        if metric.scoring:
            spread = f"score_spread is in {metric.unit}. " * (not is_solo)
            blocks.append(f"{spread}Shares of games change in percentage points.")
        if any(card.cut_short for card in self._cards):
            blocks.append("* Some games were truncated, so these are changes in a lower bound.")
        return [*blocks, self._provenance.footnote()]

    def _lander(self) -> TextTable:
        rows = [
            [
                card.title,
                *[str(card.copies)] * self._kind.are_counted,
                f"{card.forks.firings / self.games:.2f}",
                *gap_cells(self._metric, card.forks.effect()),
                str(self._verdict(card)) if card.forks.count else "",
            ]
            for card in self._ranked
            if card.copies or card.forks.firings
        ]
        return TextTable(
            [
                "Card",
                *["copies"] * self._kind.are_counted,
                "per game",
                "effect",
                self._interval_title,
                "verdict",
            ],
            rows,
        )

    def _lengths(self) -> TextTable:
        copies = {"turns": False, "one copy": True} if self._kind.by_the_copy else {"turns": False}
        rows = [
            [
                card.title + " *" * card.cut_short,
                *(
                    cell
                    for one_copy in copies.values()
                    for cell in with_interval(card.on_game("turns", one_copy), "+.2f")
                ),
                self._length(card),
            ]
            for card in self._ranked
            if card.copies
        ]
        return TextTable(
            [
                "Card",
                *(cell for name in copies for cell in (name, self._interval_title)),
                "games are",
            ],
            rows,
        )

    @property
    def _balance(self) -> list[str]:
        """The measures beside length that a card may change."""
        if self._metric.scoring and self._provenance.players == 1:
            return ["truncated"]
        return [self._spread, "tie", "truncated"]

    def _shares(self) -> TextTable:
        def cells(card: Card, name: str) -> list[str]:
            change = card.on_game(name)
            return gap_cells(self._metric, change) if name == self._spread else in_points(change)

        shown = self._balance
        rows = [
            [card.title, *(cell for name in shown for cell in cells(card, name))]
            for card in self._ranked
            if card.copies
        ]
        title = "Card" if self._metric.scoring else "In points"
        return TextTable(
            [title, *(cell for name in shown for cell in (name, self._interval_title))], rows
        )
