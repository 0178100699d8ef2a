"""Is any seat favoured, at any number of players?"""

import math
from dataclasses import replace

from gameworks.analysis.balancing.faults import SeatFault, TargetFault
from gameworks.analysis.factions.difficulty import table_mean
from gameworks.analysis.findings.figures import YES, Gain, Names, Payoff, Share
from gameworks.analysis.findings.finding import Finding, finding
from gameworks.analysis.findings.groups import SLIGHT_UP_TO, Groups
from gameworks.analysis.shared.measures import measure, spread
from gameworks.analysis.tuning.targets import Target
from gameworks.output.charts import report as charts
from gameworks.output.display import counted
from gameworks.reports.content import Row, Scale, Section, measure_name, rows_of, table_of
from gameworks.reports.evidence import Evidence
from gameworks.reports.robustness import ChangedGame, Claim
from gameworks.stats.intervals import NO_DATA, Estimate
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.verdicts import UNDECIDED

OTHER_SIZES = 0.75  # The number of players that was asked about counts a little more.
NEARLY_NEVER, SELDOM = 0.02, 0.1
"""A table that loses or wins less often than the first has a problem. Edits aim at the second."""


def section(evidence: Evidence) -> Section:
    found, players, metric = Section("seats", "Turn order"), evidence.game.players, evidence.metric
    # One family of verdicts, so that a fair game is seldom called unfair at any table size.
    family_size, tallies = sum(evidence.tallies), evidence.tallies
    for n, tally in tallies.items():
        for seat, standing in enumerate(metric.seat_standings(tally)):
            found.record(n, f"seat {seat}", {measure_name(metric): standing.mean})
        found.record(n, "", {spread(tally.columns): measure(tally, spread(tally.columns))})
    tables = {n: Groups.of_seats(metric, tally, family_size) for n, tally in tallies.items()}
    own = tables[players]
    if evidence.tally.is_cut_off:
        found.compare_groups("Too many games do not end for a verdict on turn order", own)
    elif not evidence.tally.is_contest:
        _one_result(found, evidence)
    elif reason := evidence.provenance.no_verdict_reason:
        entry = found.add(Finding("unlike_seats", own.facts | {"reason": reason}))
        rows = [row._replace(verdict="") for row in rows_of(own)]
        found.compare(entry.finding.headline, ["Seat"], rows, Scale.of_payoffs(metric), None)
    else:
        margin = Gain(metric.absolute_margin, metric)
        near = Gain(SLIGHT_UP_TO * metric.absolute_margin, metric)
        found.intro = (
            f"“Fair” means that a {own.noun} is surely within {margin} of an even result. "
            f"“Slight” means that we are only sure that it is within {near}."
        )
        found.compare_groups(_add_finding(found, evidence, own).headline, own)
    rivals = {
        n: each for n, each in tables.items() if each.tally.is_contest and not each.tally.is_cut_off
    }
    if rivals.keys() - {players}:
        _other_sizes(found, evidence, rivals)
    return found


def _add_finding(found: Section, evidence: Evidence, groups: Groups) -> Finding:
    players = groups.tally.columns.players
    is_own = players == evidence.game.players
    told = groups.finding("seats", 1 if is_own else OTHER_SIZES)
    # The same advantage at the size that was asked about comes first.
    stakes = [OTHER_SIZES * each.finding.stake for each in found.entries[:1] if each.is_problem]
    entry = found.add(replace(told, stake=min([told.stake, *stakes])))
    if entry.is_problem:
        entry.fault, entry.match = SeatFault(groups, entry.finding), evidence.tables[players][0]
    if is_own and entry.is_problem:
        entry.claims = [
            Claim.on_a_group(groups, lambda trial: Groups.of_seats(groups.metric, trial.tally))
        ]
    elif is_own and groups.verdict != UNDECIDED:
        entry.claims = [_near_even(groups.metric)]
    return entry.finding


def _other_sizes(found: Section, evidence: Evidence, tables: dict[int, Groups]) -> None:
    others = {n: each for n, each in tables.items() if n != evidence.game.players}
    uneven = [each for each in others.values() if each.is_uneven]
    unsure = [n for n, each in others.items() if each.verdict == UNDECIDED]
    even = [n for n, each in others.items() if each not in uneven and n not in unsure]
    told = [_add_finding(found, evidence, each) for each in sorted(uneven, key=lambda g: -g.stake)]
    for kind, sizes in (("other_sizes_even", even), ("other_sizes_undecided", unsure)):
        if sizes:
            widest = max((others[n] for n in sizes), key=lambda g: abs(g.edges[g.furthest].value))
            names = format(Names(list(map(str, sizes)), 16)).replace(" and ", " or ")
            if len(sizes) == max(sizes) - min(sizes) + 1 > 2:
                names = f"{min(sizes)} to {max(sizes)}"
            told.append(found.add(Finding(kind, widest.facts | {"sizes": names})).finding)
    metric, scale = evidence.metric, Scale.of_payoffs(evidence.metric)
    edges = {
        n: [(metric.scaled(s.edge), each.verdicts[name]) for name, s in each.standings.items()]
        for n, each in tables.items()
    }
    chart = charts.seats(
        edges, metric.scale * metric.absolute_margin, Scale.of_gains(metric, "over even").title
    )
    by_size = {
        n: dict(zip(each.standings, rows_of(each), strict=True)) for n, each in tables.items()
    }
    ends = [
        by_size[n][name]._replace(label=str(n), cells=[by_size[n][name].label])
        for n, each in tables.items()
        for name in dict.fromkeys([next(iter(each.edges)), next(reversed(each.edges))])
    ]
    note = "The table has the best and the worst seat. The band marks what counts as fair."
    found.show(told[0].headline, chart, table_of(["Players", "Seat"], ends, scale), note)
    every = [r._replace(label=str(n), cells=[r.label]) for n in tables for r in by_size[n].values()]
    found.appendices["Every seat"] = table_of(["Players", "Seat"], every, scale)


def _one_result(found: Section, evidence: Evidence) -> None:
    """A game for one, or one in which all win or lose together."""
    metric, players = evidence.metric, evidence.game.players
    own, together = table_mean(evidence.tally), players > 1 and YES
    who = "the player" if players == 1 else "each player" if metric.scoring else "the team"
    if metric.scoring:
        told = finding("one_score", who=who, mean=Payoff(own.value, metric), together=together)
        entry = found.add(told)
    else:
        is_easy, is_hard = own.low > 1 - NEARLY_NEVER, own.high < NEARLY_NEVER
        kind = "always_won" if is_easy else "never_won" if is_hard else "table_wins"
        entry = found.add(
            finding(kind, 1, kind, who=who, share=Share(own.value, 1), together=together)
        )
        if is_easy or is_hard:
            target = Target("loss", SELDOM, 1 - SELDOM)
            entry.fault = TargetFault(target, entry.finding, evidence.tally)
            entry.match = evidence.match
    rows = [
        Row(counted(n, "player"), table_mean(t))
        for n, t in evidence.tallies.items()
        if not t.is_contest
    ]
    found.compare(entry.finding.headline, ["Table"], rows, Scale.of_payoffs(metric), None)


def _near_even(metric: PayoffMetric) -> Claim:
    def furthest(trial: ChangedGame) -> Estimate:
        edges = Groups.of_seats(metric, trial.tally, 1).edges.values()
        if trial.tally.is_cut_off or not edges:
            return NO_DATA
        return Estimate(
            max(abs(edge.value) for edge in edges),
            max(max(edge.low, -edge.high, 0) for edge in edges),
            max(max(edge.high, -edge.low) for edge in edges),
        )

    return Claim(
        "No seat has more than a slight advantage",
        "the largest gap between a seat and an even result",
        furthest,
        lambda value: Gain(value, metric),
        (-math.inf, SLIGHT_UP_TO * metric.absolute_margin),
    )
