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
from gameworks.output.display import Block, Panel, TextTable, data_frame, with_interval
from gameworks.runs.provenance import Provenance
from gameworks.stats.intervals import NO_DATA, Estimate
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.tally import Tally
from gameworks.stats.verdicts import NO_VERDICT, Verdict, direction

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
    _question = "Card impact"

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
        effects = ["lander", *self._on_game, *(f"one_{name}" for name in self._on_game)]
        columns = ["copies", "firings", "forks"]
        columns += [f"{effect}_{end}" for effect in effects for end in ENDS]
        rows = []
        for card in self._cards:
            forks = card.forks
            row = [card.name, card.copies, forks.firings, forks.count, *forks.effect()]
            for one_copy in (False, True):
                row += [
                    end for name in self._on_game.values() for end in card.on_game(name, one_copy)
                ]
            rows.append([*row, card.cut_short])
        table = data_frame(rows, ["card", *columns, "cut_short"]).set_index("card")
        return table if self._kind.are_counted else table.assign(copies=math.nan)

    @cached_property
    def verdicts(self) -> "pd.DataFrame":
        """For each card: whether it helps the lander, and what it does to the game's length."""
        cells = (([card.name], self._verdict(card)) for card in self._cards)
        table = verdict_table(["card"], cells).set_index("card")
        return table.assign(length=[self._length(card) for card in self._cards])

    def _own_verdicts(self) -> dict[tuple[str, str], Verdict]:
        found = {}
        for card in self._cards:
            effect = card.forks.effect(self._among)
            found[card.name, "effect"] = self._metric.verdict(
                effect, self._among, self.games, WORDS
            )
            change = card.on_game("turns", family_size=self._among)
            word = NO_VERDICT if card.is_cut_off else direction(change, ("longer", "shorter"))
            found[card.name, "length"] = Verdict("no data" if math.isnan(change.value) else word)
        return found

    def _verdict(self, card: Card) -> Verdict:
        return self._confirmed[card.name, "effect"]

    def _length(self, card: Card) -> str:
        return self._confirmed[card.name, "length"].word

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
    def _finding(self) -> str:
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
        cut = self._tally.cut_off_text if self._tally.is_cut_off else ""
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
        from gameworks.output.charts.intervals import side_by_side

        cards = [card for card in self._ranked if card.copies]
        effects = {card.title: self._metric.scaled(card.forks.effect()) for card in cards}
        turns = {c.title: NO_DATA if c.is_cut_off else c.on_game("turns") for c in cards}
        words = {card.title: self._verdict(card).word for card in cards}
        lengths = {card.title: self._length(card) for card in cards}
        panels = [
            Panel(self._lander_axis, effects, verdicts=words),
            Panel("Turns that its copies add to a game", turns, verdicts=lengths),
        ]
        return side_by_side(self._finding, panels)

    @property
    def _lander_axis(self) -> str:
        noun, unit = self._metric.noun.capitalize(), self._metric.unit
        return f"{noun} that one firing gives {self._kind.who} ({unit})"

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | self._metric.to_dict() | {"paired_games": self._tally.games}

    def _details(self) -> list[Block]:
        if not self._cards:
            return []
        metric, is_solo = self._metric, self._provenance.players == 1
        blocks: list[Block] = [
            f"On {self._kind.who}: the {metric.noun} that one firing gives, in {metric.unit}.",
            self._lander(),
            *metric.notes,
        ]
        if not (self._tally.is_contest or metric.scoring):
            alone = "With one player" if is_solo else "Where all win together"
            blocks.append(f"{alone}, that is the change in the chance of winning at all.")
        sides, note = "with every copy minus with blanks", ""
        if self._kind.from_sheet:
            sides, note = "as it is minus with the card muted", f" {MUTED}"
        paired = f"On the game: {sides}, in {self._tally.games:,} paired games.{note}"
        blocks += [paired, self._lengths(), self._shares()]
        if metric.scoring:
            spread = "" if is_solo else f"score_spread is in {metric.unit}. "
            blocks.append(f"{spread}Shares of games change in percentage points.")
        if any(card.cut_short for card in self._cards):
            blocks.append("* Some games were truncated, so these are changes in a lower bound.")
        return blocks

    def _lander(self) -> TextTable:
        rows = [
            [
                card.title,
                str(card.copies),
                f"{card.forks.firings / self.games:.2f}",
                *gap_cells(self._metric, card.forks.effect()),
                str(self._verdict(card)) if card.forks.count else "",
            ]
            for card in self._ranked
            if card.copies or card.forks.firings
        ]
        table = TextTable(
            ["Card", "copies", "per game", "effect", self._interval_title, "verdict"], rows
        )
        return table if self._kind.are_counted else table.without("copies")

    def _lengths(self) -> TextTable:
        copies = {"turns": False, "one copy": True} if self._kind.by_the_copy else {"turns": False}

        def row(card: Card) -> list[str]:
            changes = (card.on_game("turns", one_copy) for one_copy in copies.values())
            cells = (cell for change in changes for cell in with_interval(change, "+.2f"))
            return [f"{card.title} *" if card.cut_short else card.title, *cells, self._length(card)]

        titles = (cell for name in copies for cell in (name, self._interval_title))
        return TextTable(["Card", *titles, "games are"], [row(c) for c in self._ranked if c.copies])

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
