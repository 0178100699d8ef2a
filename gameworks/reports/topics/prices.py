"""Is any card a must, or dead?"""

from gameworks.analysis.prices.costs import are_offered, cost_of
from gameworks.analysis.prices.result import MEANINGS, loss, undecided, worth_axis
from gameworks.analysis.prices.worth import DEAD, MUST, Worth
from gameworks.analysis.shared.result import listed
from gameworks.engine.narration import capitalise
from gameworks.output.charts import report as charts
from gameworks.output.display import TextTable
from gameworks.policies.constraints.card_taking import CardTaking, card_taking_of
from gameworks.reports.content import FACT, PROBLEM, SOUND, Finding, Section, cell, gap_cell
from gameworks.reports.evidence import Evidence
from gameworks.reports.remedies.flaws import CARD, Flaw
from gameworks.stats.verdicts import UNDECIDED

MOST_REVIVED = 2  # those that come nearest to being worth taking
STAKE_OF_A_DEAD_CARD = 0.02
"""No win hangs on one, so it ranks below all that is surely unfair."""


def section(evidence: Evidence) -> Section:
    found, game = Section("prices", "What each card is worth to take"), evidence.game
    worths = sorted(evidence.worths, key=lambda each: -each.worth.value)
    if not worths:
        return found
    takes, metric = card_taking_of(game), worths[0].metric
    found.intro = (
        f"One seat may not take the card, and learns to do without. {takes.meaning} {MEANINGS}"
    )
    costs = {each.offer.card: cost_of(game, each.offer.card) for each in worths}
    has_costs = any(cost is not None for cost in costs.values())
    (_as_offered if are_offered(game) else _as_dealt)(found, takes, worths, game.players)
    rows = []
    for each in worths:
        card = each.offer.card
        found.record(game.players, card, {"worth": each.worth, "take_rate": each.take_rate})
        rows.append(
            [
                takes.titles[card],
                *["" if costs[card] is None else f"{costs[card]:g}"] * has_costs,
                gap_cell(metric, each.worth),
                cell(each.take_rate, ".0%"),
                each.final_verdict,
            ]
        )
    chart = charts.dots(
        {takes.titles[each.offer.card]: metric.scaled(each.worth) for each in worths},
        worth_axis(worths[0]),
        verdicts=[each.final_verdict for each in worths],
    )
    header = ["Card", *["Cost"] * has_costs, "Worth", "Games in which a seat takes it", "Verdict"]
    disputed = [takes.titles[each.offer.card] for each in worths if each.is_disputed]
    note = f"Two bots disagree on {listed(disputed)}, so that is undecided." if disputed else ""
    found.show(found.findings[0].headline, chart, TextTable(header, rows), note)
    return found


def _as_offered(found: Section, takes: CardTaking, worths: list[Worth], players: int) -> None:
    for each in (each for each in worths if each.final_verdict == MUST):
        title, instead = takes.titles[each.offer.card], takes.titles.get(each.instead)
        finding = Finding(
            PROBLEM,
            each.stake,
            f"{capitalise(title)} is a must.",
            f"{capitalise(loss(each))}{f', and turns to {instead}' * bool(instead)}. A free seat "
            f"takes it in {each.take_rate.value:.0%} of its games.",
            flaws=[Flaw(CARD, players, each.offer.card)],
        )
        found.find(finding).robustness = _tried([each])
    dead = [each for each in worths if each.final_verdict == DEAD]
    if dead:
        dead.sort(key=lambda each: -each.forced.value if each.forced else 0)
        titles = listed([takes.titles[each.offer.card] for each in dead], 10)
        finding = Finding(
            PROBLEM,
            STAKE_OF_A_DEAD_CARD,
            f"{capitalise(titles)} {'are' if dead[1:] else 'is'} dead.",
            f"A free seat takes {'each' if dead[1:] else 'it'} in under 5% of its games, and one "
            "that is made to take it does clearly worse, or seldom can.",
            flaws=[Flaw(CARD, players, each.offer.card) for each in dead[:MOST_REVIVED]],
        )
        if found.findings:
            finding.flaws, finding.advice = (), "A must crowds other cards out, so mend that first."
        found.find(finding).robustness = _tried(dead)
    if not found.findings:
        top = worths[0]
        detail = f"{capitalise(takes.titles[top.offer.card])} is worth most: {loss(top)}."
        if unsure := [takes.titles[e.offer.card] for e in worths if e.final_verdict == UNDECIDED]:
            headline = "No card is surely a must, or surely dead."
            found.find(Finding(FACT, 75, headline, f"{undecided(unsure)} {detail}"))
        else:
            found.find(Finding(SOUND, 75, "No card is a must, and none is dead.", detail))


def _as_dealt(found: Section, takes: CardTaking, worths: list[Worth], players: int) -> None:
    top = worths[0]
    headline = f"The card that it costs most to hold back is {takes.titles[top.offer.card]}."
    detail = f"{capitalise(loss(top)).replace('may not take it', 'plays it only when it must')}."
    if held := [takes.titles[each.offer.card] for each in worths if each.final_verdict == DEAD]:
        detail += f" A good player hardly ever chooses to play {listed(held)}."
    found.find(Finding(FACT, 58, headline, detail))


def _tried(worths: list[Worth]) -> str:
    second = "A second bot, trained from another seed, agrees. " * all(e.second for e in worths)
    return f"{second}It was not tried in other variants."
