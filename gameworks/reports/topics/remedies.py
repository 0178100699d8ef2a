"""What to change: the remedies that were measured to work."""

from collections import defaultdict

from gameworks.analysis.shared.measures import measure
from gameworks.analysis.shared.measures import names as names_of
from gameworks.analysis.shared.result import points
from gameworks.output.display import Grid
from gameworks.reports.content import Finding, Section, cell, count, gap_cell
from gameworks.reports.evidence import Evidence
from gameworks.reports.remedies import Remedy
from gameworks.reports.topics.length import turns
from gameworks.reports.topics.seats import verdict_on_table
from gameworks.stats.yardstick import Yardstick

MEASURES = {
    "seat_spread": "Gap between the best and worst seat, in points",
    "tie": "Tied games, in %",
    "loss": "Games lost by all, in %",
    "truncated": "Games cut off, in %",
}
CUTS = {
    "seat_spread": "the gap between the best and worst seat from {:.1f} to {:.1f} points",
    "tie": "ties from {:.1f}% to {:.1f}%",
    "truncated": "the games that do not end from {:.1f}% to {:.1f}%",
}


def section(evidence: Evidence, findings: list[Finding]) -> Section:
    """Also gives each finding with a flaw its advice."""
    found = Section("remedies", "What to change")
    flawed = {finding.flaw: finding for finding in findings if finding.flaw}
    flaws = defaultdict(list)
    for players, name in flawed:
        flaws[players].append(name)
    evidence.seek_remedies(flaws)
    taken_out = "cards muted" if evidence.impact._from_sheet else "components taken out"
    found.intro = (
        f"Rulings were changed, settings moved by a step and {taken_out}, one at a time. "
        "The most promising change was played again on fresh games, and only those count here."
    )
    for (players, flaw), finding in flawed.items():
        treatment = evidence.treatments[players, flaw]
        if treatment.remedy:
            finding.advice = _describe(found, treatment.remedy, flaw, evidence.yardstick)
        elif treatment.tried:
            finding.advice = (
                f"No small change surely helps ({treatment.tried} tried), "
                "so this may take a new rule."
            )
    return found


def _describe(found: Section, remedy: Remedy, flaw: str, yardstick: Yardstick) -> str:
    sides = before, after = remedy.before, remedy.after
    players = before.columns.players
    if flaw == "score_spread":
        old, new = (measure(side, flaw).value for side in sides)
        cuts = f"the gap between the best and worst seat from {old:{yardstick.form('')}} to "
        cuts += yardstick.amount(new)
    else:
        cuts = CUTS[flaw].format(*(100 * measure(side, flaw).value for side in sides))
    headline = f"{remedy.label} cuts {cuts}"
    shares = {n: title for n, title in MEASURES.items() if n in names_of(before.columns)}
    names = [*["score_spread"] * bool(yardstick.scoring), *shares, "median_turns"]
    for when, side in (("before", before), ("after", after)):
        found.record(players, f"{remedy.label}: {when}", {n: measure(side, n) for n in names})
    rows = [
        [title, *(cell(points(measure(side, name)), ".1f") for side in sides)]
        for name, title in shares.items()
        if any(measure(side, name).value for side in sides)
    ]
    if yardstick.scoring and players > 1:
        gaps = [gap_cell(yardstick, measure(side, "score_spread")) for side in sides]
        rows.insert(0, [f"Gap between the best and worst seat, in {yardstick.unit}", *gaps])
    rows.append(["A typical game", *map(turns, sides)])
    note = f"{count(players, 'player')}, {count(before.games, 'game')} on each side."
    found.show(headline, None, Grid(["", "Now", "Changed"], rows), note)

    verdict = verdict_on_table(yardstick.seat_standings(after)) if flaw.endswith("spread") else ""
    seats = {"fair": " The seats are then fair.", "uneven": " They are still not fair."}
    length = f" A typical game goes from {turns(before)} to {turns(after)}."
    return f"{headline}.{seats.get(verdict, '')}{length * (turns(before) != turns(after))}"
