"""The result of `gw.card_impact`."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from gameworks.analysis.cards.forks import Forks
from gameworks.analysis.findings.figures import Gain, Names
from gameworks.analysis.findings.finding import Finding, finding
from gameworks.analysis.shared import measures
from gameworks.analysis.shared.pairs import Pairs
from gameworks.analysis.shared.result import (
    Analysis,
    DataFrame,
    Headline,
    as_given,
    gap_cells,
    in_points,
    panel_of,
    verdict_table,
)
from gameworks.output.display import Block, Panel, TextTable, data_frame, with_interval
from gameworks.stats.intervals import NO_DATA, Estimate
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.tally import Tally
from gameworks.stats.verdicts import NO_VERDICT, UNDECIDED, Verdict, direction

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ENDS = ("effect", "low", "high")
WORDS = ("helps", "hurts", "negligible")
MUTED = (
    "A muted card stays in the game with its numbers, and only its effect is skipped. For what "
    "one copy does, compare a change of cards.NAME.copies."
)

SLIGHT = 0.05
"""A change in length below this share of a game is one that players would not notice."""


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


@dataclass(eq=False, repr=False)
class CardImpact(Analysis):
    _tally: Tally
    _cards: list[Card]
    _metric: PayoffMetric
    _kind: Kind
    _question = "Card impact"

    def __post_init__(self) -> None:
        self._spread = measures.spread(self._tally.columns)
        # Each effect on the game, and the measure that it is a change in.
        self._on_game = {"turns": "turns", "spread": self._spread}
        self._on_game |= {"tie": "tie", "truncated": "truncated"}
        self._among = max(sum(card.forks.count > 0 for card in self._cards), 1)

    @cached_property
    def table(self) -> DataFrame:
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
    def verdicts(self) -> DataFrame:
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
    def _ranked(self) -> list[Card]:
        """The best for the lander first, and those with no data last."""
        sign = self._metric.sign
        return sorted(
            self._cards,
            key=lambda card: -sign * card.forks.effect().value if card.forks.count else math.inf,
        )

    def _findings(self) -> list[Finding]:
        if not any(card.forks.firings for card in self._cards):
            kind = "cards.none_fired" if self._cards else "cards.none"
            return [finding(kind, title=self._provenance.title)]
        cut = [as_given(self._tally.cut_off_text)] if self._tally.is_cut_off else []
        return cut + impact_findings(self)

    def plot(self) -> "Figure":
        from gameworks.output.charts.intervals import side_by_side

        cards = [card for card in self._ranked if card.copies]
        effects = ((card.title, card.forks.effect(), self._verdict(card).word) for card in cards)
        turns = {c.title: NO_DATA if c.is_cut_off else c.on_game("turns") for c in cards}
        metric, lengths = self._metric, {card.title: self._length(card) for card in cards}
        axis = f"{metric.noun.capitalize()} that one firing gives {self._kind.who} ({metric.unit})"
        on_length = Panel("Turns that its copies add to a game", turns, verdicts=lengths)
        return side_by_side(self._finding, [panel_of(axis, metric, effects), on_length])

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


def largest_effects(impact: CardImpact) -> dict[str, Card]:
    """The card that surely helps most, and the one that surely hurts most, if there are such."""
    words = [(impact._verdict(card).word, card) for card in impact._ranked]
    found = {word: card for word, card in words if word == "hurts"}
    return {word: card for word, card in words[::-1] if word == "helps"} | found


def impact_findings(impact: CardImpact) -> list[Finding]:
    cards = [card for card in impact._ranked if card.copies or card.forks.firings]
    found = [_on_effects(impact, cards), *_on_idle_cards(impact, cards)]
    if not impact._tally.is_cut_off and (needed := [c.title for c in cards if c.is_cut_off]):
        found.append(finding("needed_to_end", names=Names(needed)))
    return found


def _on_effects(impact: CardImpact, cards: list[Card]) -> Finding:
    metric, verdicts = impact._metric, {card.name: impact._verdict(card) for card in cards}
    by_size = sorted(
        (card for card in cards if card.forks.count), key=lambda c: -abs(c.forks.effect().value)
    )
    facts: dict[str, object] = {
        "noun": impact._kind.noun,
        "margin": Gain(metric.absolute_margin, metric),
    }
    if largest := largest_effects(impact):
        for word, card in largest.items():
            place = "best" if word == "helps" else "worst"
            facts |= {place: card.title, f"{place}_gain": Gain(card.forks.effect().value, metric)}
        sure = [card.title for card in by_size if verdicts[card.name].word in ("helps", "hurts")]
        return Finding("largest_effects", facts | {"names": Names(sure[:3])})
    for card in [card for card in by_size if verdicts[card.name].difference][:1]:
        facts |= {"nearest": card.title, "gain": Gain(card.forks.effect().value, metric)}
    is_open = not by_size or any(each.word == UNDECIDED for each in verdicts.values())
    return Finding("effects_undecided" if is_open else "small_effects", facts)


def _on_idle_cards(impact: CardImpact, cards: list[Card]) -> list[Finding]:
    tally = impact._tally
    are_factions = any(
        card.name in each for card in cards for each in tally.columns.traits.values()
    )
    if are_factions or not (tally.ever_won or impact._metric.scoring):
        return []  # A faction is judged as a whole. Where nobody wins, nothing can help.

    def keeps_length(card: Card) -> bool:
        _, low, high = card.on_game("turns", family_size=len(cards))
        return max(-low, high) <= SLIGHT * tally.mean("turns").value

    negligible = [card for card in cards if impact._verdict(card).word == "negligible"]
    kinds = {
        "idle_effects" if impact._kind.from_sheet else "idle_cards": filter(
            keeps_length, negligible
        ),
        "neutral_cards": (card for card in negligible if not keeps_length(card)),
        "unseen_cards": (card for card in cards if not card.forks.firings),
    }
    titles = {kind: [card.title for card in own] for kind, own in kinds.items()}
    return [finding(kind, 0, kind, names=Names(own)) for kind, own in titles.items() if own]
