"""Which cards or squares decide games, and which do nothing?"""

from gameworks.analysis.cards.result import Card
from gameworks.analysis.shared.result import listed, points
from gameworks.engine.narration import capitalise
from gameworks.output.charts import report as charts
from gameworks.output.display import TextTable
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
from gameworks.stats.payoff_metric import PayoffMetric

SLIGHT = 0.05
"""A change in length below this fraction of a game is one that players would not notice."""


def section(evidence: Evidence) -> Section:
    impact, kind = evidence.impact, evidence.impact._kind
    found = Section("cards", f"What each {kind.noun} does")
    cards = [card for card in impact._ranked if card.copies]
    if not cards or evidence.tally.is_cut_off:
        return found
    blanked = (
        "blanks in the place of every copy" if kind.by_the_copy else "its effect always skipped"
    )
    who = "The lander is the seat that sets it off. " * kind.on_a_board
    found.intro = (
        "Each is measured by intervening: the same game is played again with one firing skipped, "
        f"or with {blanked}. It fires whenever its effect is carried out. {who}"
        f"This part rests on {count(impact.games, 'game')}. Verdicts use wider intervals than "
        "those shown, since there are many at once."
    )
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
    metric = evidence.metric
    kind = evidence.impact._kind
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
            f"{side} {_is_first(metric, ranked)}" for side, ranked in sides.items() if ranked
        )
        claims = [
            _claim(metric, ranked[0], verdicts[ranked[0].name], kind.who)
            for ranked in (helps, hurts)
            if ranked
        ]
        headline = f"What sways a game most: {names}."
        where = f"to {kind.who}'s score" if metric.scoring else f"of {kind.who}'s win share"
        finding = Finding(FACT, 60, headline, f"{detail} {where}.", claims)
    else:
        sure = "undecided" not in verdicts.values()
        headline = f"No {kind.noun} surely moves a {metric.noun} by over {metric.margin_text}."
        detail = evidence.impact._nearest or "More games may show that some do." * (not sure)
        finding = Finding(FACT if sure else OPEN, 60, headline, detail)
    found.find(finding)
    rows = [
        [
            card.title,
            f"{card.forks.firings / evidence.impact.games:.1f}",
            gap_cell(metric, card.forks.effect(), "+.1f"),
            verdicts[card.name],
        ]
        for card in cards
    ]
    effects = {card.title: metric.scaled(card.forks.effect()) for card in cards}
    chart = charts.dots(
        effects,
        evidence.impact._lander_axis,
        0,
        metric.scale * metric.absolute_margin,
        list(verdicts.values()),
    )
    header = ["Name", "Fires per game", metric.unit.capitalize(), "Verdict"]
    found.show(finding.headline, chart, TextTable(header, rows))


def _is_first(metric: PayoffMetric, ranked: list[Card]) -> str:
    first, *others = (card.forks.effect() for card in ranked)
    sure = all(other.high < first.low or other.low > first.high for other in others)
    size = gap_text(metric, first, "+.1f")
    return f"{'is' if sure else 'may be'} {ranked[0].title}, at {size}"


def _on_the_game(found: Section, evidence: Evidence, cards: list[Card]) -> None:
    impact, metric = evidence.impact, evidence.metric
    blanks = "with blanks" if impact._kind.by_the_copy else "without its effect"
    measured = [card for card in cards if impact._length(card) not in ("no data", "no verdict")]
    if needed := impact._needed_to_end:
        detail = "So what it does to the length gets no verdict."
        found.find(Finding(FACT, 54, needed, detail))
    if not measured:
        return
    measured.sort(key=lambda card: card.on_game("turns").value)
    sure = [card for card in measured if impact._length(card) in ("longer", "shorter")]
    title = f"What each {impact._kind.noun} does to the length of a game"
    if sure:
        card = max(sure, key=lambda card: abs(card.on_game("turns").value))
        title = (
            f"The length depends most on {card.title}: games are "
            f"{abs(card.on_game('turns').value):.1f} turns {impact._length(card)} "
            f"than {blanks}{' (some were cut off)' * card.cut_short}"
        )
    rows = [
        [
            card.title + " *" * card.cut_short,
            cell(card.on_game("turns"), "+.1f"),
            *[cell(card.on_game("turns", one_copy=True), "+.1f")] * impact._kind.by_the_copy,
            impact._length(card),
        ]
        for card in measured
    ]
    chart = charts.dots(
        {card.title: card.on_game("turns") for card in measured},
        f"Turns with it, minus turns {blanks}",
        verdicts=[impact._length(card) for card in measured],
    )
    cut = any(card.cut_short for card in measured)
    note = "* Some games were cut off, so this is a change in a lower bound." * cut
    header = ["Name", "Turns, all copies", *["One copy"] * impact._kind.by_the_copy, "Games are"]
    found.show(title, chart, TextTable(header, rows), note)

    def change(card: Card, name: str) -> str:
        if name == "score_spread":
            return gap_cell(metric, card.on_game(name), "+.1f")
        return cell(points(card.on_game(name)), "+.1f")

    rows = [[card.title, *(change(card, name) for name in impact._balance)] for card in measured]
    header = ["Points added to", "Gap between seats", "Ties", "Games cut off"]
    if metric.scoring:
        titles = {
            "score_spread": f"Gap between seats, in {metric.unit}",
            "tie": "Ties, in percentage points",
            "truncated": "Games cut off, in percentage points",
        }
        header = ["Added to", *(titles[name] for name in impact._balance)]
    found.appendices["What each does to seats, ties and endings"] = TextTable(header, rows)


def _idle(found: Section, evidence: Evidence, cards: list[Card]) -> None:
    impact, slight = evidence.impact, SLIGHT * evidence.tally.mean("turns").value
    who = impact._kind.who
    bar, of = evidence.metric.margin_text, "the effect of " * impact._kind.from_sheet
    if any(
        card.name in names for card in cards for names in evidence.tally.columns.traits.values()
    ):
        return  # a faction is judged as a whole
    if not (evidence.tally.ever_won or evidence.metric.scoring):
        return  # where nobody wins, nothing can help

    def changes_length(card: Card) -> bool:
        _, low, high = card.on_game("turns", family_size=len(cards))
        return not -slight <= low <= high <= slight

    negligible = [card for card in cards if impact._verdict(card).word == "negligible"]
    idle = [card.title for card in negligible if not changes_length(card)]
    if idle and impact._kind.from_sheet:
        detail = (
            f"A firing is worth less than {bar} to {who}, and dropping it changes the length by "
            f"less than {SLIGHT:.0%}. It may still count in other ways."
        )
        found.find(Finding(FACT, 55, f"Little comes of {of}{listed(idle)}.", detail))
    elif idle:
        them = "them" if idle[1:] else "it"
        found.find(
            Finding(
                PROBLEM,
                0,
                f"Little comes of {listed(idle)}.",
                f"A firing is worth less than {bar} to {who}, and doing without {them} "
                f"changes the length by less than {SLIGHT:.0%}.",
                advice=f"Strengthen or cut {them}, unless the fun lies in what bots miss.",
            )
        )
    if neutral := [card.title for card in negligible if card.title not in idle]:
        detail = f"A firing is worth less than {bar}, though the length may change."
        found.find(
            Finding(FACT, 55, f"{capitalise(who)} gets little from {of}{listed(neutral)}.", detail)
        )
    if unseen := [card.title for card in cards if not card.forks.firings]:
        detail = f"Not once in {impact.games:,} games, so there is no data on what it would do."
        detail += " One that has no effect of its own never fires."
        found.find(Finding(FACT, 15, f"Nobody set off {listed(unseen)}.", detail))


def _claim(metric: PayoffMetric, card: Card, verdict: str, who: str) -> Claim:
    return Claim.by(
        metric,
        f"Setting off {card.title} {verdict} {who}",
        "its effect",
        lambda trial, family_size: trial.lander_effect(card.name, family_size),
        metric.beyond(verdict == "helps"),
        card.forks.effect().value,
    )
