"""Which cards or squares decide games, and which do nothing?"""

from gameworks.analysis.cards.result import MUTED, Card
from gameworks.analysis.shared.result import listed, points
from gameworks.output.charts import report as charts
from gameworks.output.display import Grid
from gameworks.reports.content import (
    FACT,
    OPEN,
    PROBLEM,
    Finding,
    Section,
    cell,
    count,
    gap_cell,
    gap_text,
)
from gameworks.reports.evidence import Evidence
from gameworks.reports.robustness import Claim
from gameworks.stats.yardstick import Yardstick

SLIGHT = 0.05
"""A change in length below this fraction of a game is one that players would not notice."""


def section(evidence: Evidence) -> Section:
    found, impact = Section("cards", "Cards and squares"), evidence.impact
    cards = [card for card in impact._ranked if card.copies]
    if not cards:
        return found
    blanked = "the card muted" if impact._from_sheet else "blanks in the place of every copy"
    found.intro = (
        "Each is measured by intervening: the same game is played again with one firing skipped, "
        f"or with {blanked}. The lander is the seat that sets it off. "
        f"This part rests on {count(impact.games, 'game')}. Verdicts use wider intervals than "
        "those shown, since there are many at once."
    ) + f" {MUTED}" * impact._from_sheet
    for card in cards:
        effects = {f"{name}_effect": card.on_game(each) for name, each in impact._on_game.items()}
        effects["one_turns_effect"] = card.on_game("turns", one_copy=True)
        found.record(
            evidence.game.players, card.name, {"lander_effect": card.forks.effect()} | effects
        )
    _on_the_lander(found, evidence, cards)
    _on_the_game(found, evidence, cards)
    _idle(found, evidence, cards)
    return found


def _on_the_lander(found: Section, evidence: Evidence, cards: list[Card]) -> None:
    yardstick = evidence.yardstick
    verdicts = {card.name: evidence.impact._verdict(card).word for card in cards}
    helps = [card for card in cards if verdicts[card.name] == "helps"]
    hurts = [card for card in reversed(cards) if verdicts[card.name] == "hurts"]
    strong = sorted(helps + hurts, key=lambda card: -abs(card.forks.effect().value))
    if strong:
        names = listed([card.title for card in strong[:3]])
        sides = (
            {"The best to set off": helps, "the worst": hurts}
            if helps
            else {"The worst to set off": hurts}
        )
        detail = "; ".join(
            f"{side} {_is_first(yardstick, ranked)}" for side, ranked in sides.items() if ranked
        )
        claims = [
            _claim(yardstick, ranked[0], verdicts[ranked[0].name])
            for ranked in (helps, hurts)
            if ranked
        ]
        headline = f"What sways a game most: {names}."
        where = "to the lander's score" if yardstick.scoring else "of the lander's win share"
        finding = Finding(FACT, 60, headline, f"{detail} {where}.", claims)
    else:
        sure = "undecided" not in verdicts.values()
        headline = (
            f"No card or square surely moves a {yardstick.noun} by over {yardstick.margin_text}."
        )
        detail = "" if sure else "More games may show that some do."
        finding = Finding(FACT if sure else OPEN, 60, headline, detail)
    found.find(finding)
    rows = [
        [
            card.title,
            f"{card.forks.firings / evidence.impact.games:.1f}",
            gap_cell(yardstick, card.forks.effect(), "+.1f"),
            verdicts[card.name],
        ]
        for card in cards
    ]
    effects = {card.title: yardstick.scaled(card.forks.effect()) for card in cards}
    chart = charts.dots(effects, evidence.impact._lander_axis, 0, yardstick.scale * yardstick.bar)
    header = ["Name", "Fires per game", yardstick.unit.capitalize(), "Verdict"]
    found.show(finding.headline, chart, Grid(header, rows))


def _is_first(yardstick: Yardstick, ranked: list[Card]) -> str:
    first, *others = (card.forks.effect() for card in ranked)
    sure = all(other.high < first.low or other.low > first.high for other in others)
    size = gap_text(yardstick, first, "+.1f")
    return f"{'is' if sure else 'may be'} {ranked[0].title}, at {size}"


def _on_the_game(found: Section, evidence: Evidence, cards: list[Card]) -> None:
    impact, yardstick = evidence.impact, evidence.yardstick
    blanks = "it muted" if impact._from_sheet else "blanks"
    measured = [card for card in cards if impact._length(card) != "no data"]
    if not measured:
        return
    measured.sort(key=lambda card: card.on_game("turns").value)
    sure = [card for card in measured if impact._length(card) in ("longer", "shorter")]
    title = "None surely changes the length of a game"
    if sure:
        card = max(sure, key=lambda card: abs(card.on_game("turns").value))
        title = (
            f"The length depends most on {card.title}: games are "
            f"{abs(card.on_game('turns').value):.1f} turns {impact._length(card)} "
            f"than with {blanks}{' (some were cut off)' * card.cut_short}"
        )
    rows = [
        [
            card.title + " *" * card.cut_short,
            cell(card.on_game("turns"), "+.1f"),
            *[cell(card.on_game("turns", one_copy=True), "+.1f")] * (not impact._from_sheet),
        ]
        for card in measured
    ]
    chart = charts.dots(
        {card.title: card.on_game("turns") for card in measured},
        f"Turns with it, minus turns with {blanks}",
    )
    cut = any(card.cut_short for card in measured)
    note = "* Some games were cut off, so this is a change in a lower bound." * cut
    header = ["Name", "Turns, all copies", *["One copy"] * (not impact._from_sheet)]
    found.show(title, chart, Grid(header, rows), note)

    def change(card: Card, name: str) -> str:
        if name == "score_spread":
            return gap_cell(yardstick, card.on_game(name), "+.1f")
        return cell(points(card.on_game(name)), "+.1f")

    rows = [[card.title, *(change(card, name) for name in impact._balance)] for card in measured]
    header = ["Points added to", "Gap between seats", "Ties", "Games cut off"]
    if yardstick.scoring:
        titles = {
            "score_spread": f"Gap between seats, in {yardstick.unit}",
            "tie": "Ties, in percentage points",
            "truncated": "Games cut off, in percentage points",
        }
        header = ["Added to", *(titles[name] for name in impact._balance)]
    found.appendices["What each does to seats, ties and endings"] = Grid(header, rows)


def _idle(found: Section, evidence: Evidence, cards: list[Card]) -> None:
    impact, slight = evidence.impact, SLIGHT * evidence.tally.mean("turns").value
    bar, of = evidence.yardstick.margin_text, "the effect of " * impact._from_sheet
    if not (evidence.tally.ever_won or evidence.yardstick.scoring):
        return  # where nobody wins, nothing can help

    def changes_length(card: Card) -> bool:
        _, low, high = card.on_game("turns", among=len(cards))
        return not -slight <= low <= high <= slight

    negligible = [card for card in cards if impact._verdict(card).word == "negligible"]
    idle = [card.title for card in negligible if not changes_length(card)]
    if idle and impact._from_sheet:
        detail = (
            f"A firing is worth less than {bar} to the lander, and muting changes the length by "
            f"less than {SLIGHT:.0%}. A card may still count for its numbers."
        )
        found.find(Finding(FACT, 55, f"Next to nothing comes of {of}{listed(idle)}.", detail))
    elif idle:
        them, place = ("them", "the place of each") if idle[1:] else ("it", "its place")
        found.find(
            Finding(
                PROBLEM,
                0.5,
                f"Next to nothing comes of {listed(idle)}.",
                f"A firing is worth less than {bar} to the lander, and a blank "
                f"in {place} changes the length by less than {SLIGHT:.0%}.",
                advice=f"Strengthen or cut {them}, unless the fun lies in what bots miss.",
            )
        )
    if neutral := [card.title for card in negligible if card.title not in idle]:
        detail = f"A firing is worth less than {bar}, though the length may change."
        found.find(
            Finding(FACT, 55, f"The lander gets nothing from {of}{listed(neutral)}.", detail)
        )
    if unseen := [card.title for card in cards if not card.forks.firings]:
        detail = f"Not once in {impact.games:,} games, so there is no data on what it would do."
        if impact._from_sheet:
            detail += " A card that has no effect, or is not in this game, never fires."
        found.find(Finding(OPEN, 50, f"Nobody set off {listed(unseen)}.", detail))


def _claim(yardstick: Yardstick, card: Card, verdict: str) -> Claim:
    return Claim.by(
        yardstick,
        f"Setting off {card.title} {verdict} the lander",
        "its effect",
        lambda trial, among: trial.lander_effect(card.name, among),
        yardstick.beyond(verdict == "helps"),
    )
