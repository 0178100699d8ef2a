"""Which cards or squares decide games, and which do nothing?"""

from gameworks.analysis.cards.result import Card, CardImpact, impact_findings, largest_effects
from gameworks.analysis.findings.figures import Count, Gain
from gameworks.output.display import TextTable
from gameworks.reports.content import Row, Scale, Section, cell, table_of
from gameworks.reports.evidence import Evidence
from gameworks.reports.robustness import Claim

MOST_SHOWN = 24


def section(evidence: Evidence) -> Section:
    found, impact = Section("cards", "What each card does"), evidence.impact
    cards = [card for card in impact._ranked if card.copies] if impact else []
    if not (impact and cards) or evidence.tally.is_cut_off:
        return found
    found.title = f"What each {impact._kind.noun} does"
    found.intro = "The same game was played again with the same luck, but with one effect skipped."
    for card in cards:
        effects = {f"{name}_effect": card.on_game(each) for name, each in impact._on_game.items()}
        effects["one_turns_effect"] = card.on_game("turns", one_copy=True)
        effects = {"lander_effect": card.forks.effect()} | effects
        found.record(evidence.game.players, card.name, effects)
    first, *_ = [found.add(each) for each in impact_findings(impact)]
    first.claims = [_claim(impact, card, word) for word, card in largest_effects(impact).items()]
    rows = [
        Row(
            card.title,
            card.forks.effect(impact._among),
            impact._verdict(card).word,
            [f"{card.forks.firings / impact.games:.1f}"],
        )
        for card in cards
    ]
    header, scale = ["Name", "Times in a game"], Scale.of_gains(impact._metric)
    shown = _ends(found, "The effect of each", header, rows, scale)
    found.compare(first.finding.headline, header, shown, scale, 0, impact._metric.absolute_margin)
    _on_the_game(
        found, impact, [c for c in cards if impact._length(c) not in ("no data", "no verdict")]
    )
    return found


def _ends(
    found: Section, title: str, header: list[str], rows: list[Row], scale: Scale
) -> list[Row]:
    """Of many rows, the first and the last. All then go into an appendix."""
    if len(rows) <= MOST_SHOWN:
        return rows
    found.appendices[title] = table_of(header, rows, scale)
    return [*rows[: MOST_SHOWN // 2], *rows[-MOST_SHOWN // 2 :]]


def _on_the_game(found: Section, impact: CardImpact, cards: list[Card]) -> None:
    if not cards:
        return
    cards.sort(key=lambda card: card.on_game("turns").value)
    title = f"What each {impact._kind.noun} does to the length of a game"
    if sure := [card for card in cards if impact._length(card) in ("longer", "shorter")]:
        most = max(sure, key=lambda card: abs(card.on_game("turns").value))
        turns = Count(abs(most.on_game("turns").value), "turn", 1, most.cut_short)
        title = f"The effect of {most.title} makes games {turns} {impact._length(most)}"
    by_the_copy = impact._kind.by_the_copy
    rows = [
        Row(
            card.title,
            card.on_game("turns", family_size=impact._among),
            impact._length(card),
            [cell(card.on_game("turns", one_copy=True), "+.1f")] if by_the_copy else [],
        )
        for card in cards
    ]
    header, scale = (
        ["Name", "One copy"] if by_the_copy else ["Name"],
        Scale("Turns that it adds", "+.1f"),
    )
    note = (
        "Some games did not end, and count as far as they went."
        if any(c.cut_short for c in cards)
        else ""
    )
    shown = _ends(found, "What each does to the length", header, rows, scale)
    found.compare(title, header, shown, scale, note=note)

    gap, shares = Scale.of_gains(impact._metric), Scale("", "+.1f", 100)
    titles = {"tie": "Ties in 100 games", "truncated": "Games in 100 that do not end"}
    lines = [
        [
            card.title,
            *((shares if n in titles else gap).cell(card.on_game(n)) for n in impact._balance),
        ]
        for card in cards
    ]
    header = ["Added to", *(titles.get(n, "The gap between seats") for n in impact._balance)]
    found.appendices["What each does to seats, ties and endings"] = TextTable(header, lines)


def _claim(impact: CardImpact, card: Card, verdict: str) -> Claim:
    metric = impact._metric
    return Claim(
        f"Setting off {card.title} {verdict} a player",
        f"the effect of {card.title}",
        lambda trial: trial.effect_of(card.name),
        lambda value: Gain(value, metric, is_signed=True),
        metric.beyond(verdict == "helps"),
        card.forks.effect().value,
    )
