"""How long is a game, and how does it end?"""

import math

from gameworks.analysis.balancing.advice import length_of
from gameworks.analysis.balancing.faults import FEW_CUT_OFF, FEW_TIES, TargetFault, measure_facts
from gameworks.analysis.balancing.finding_faults import NEVER_ENDING
from gameworks.analysis.findings.figures import YES, Count, Share
from gameworks.analysis.findings.finding import Finding
from gameworks.analysis.shared.measures import is_lower_bound, measure
from gameworks.analysis.tuning.targets import Target
from gameworks.engine.game import rules_of
from gameworks.output.charts import report as charts
from gameworks.output.display import TextTable, counted
from gameworks.reports.content import Section, cell
from gameworks.reports.evidence import Evidence
from gameworks.reports.robustness import ChangedGame, Claim
from gameworks.stats.intervals import NO_DATA, Estimate
from gameworks.stats.tally import Tally

LENGTHS = {"median_turns": "Typical", "turns": "Mean", "p90_turns": "9 in 10 end by"}
ENDINGS = {"win": "Won", "tie": "Tied", "loss": "Lost by all", "truncated": "Did not end"}
ABOUT = 0.15
"""A length within this fraction of another is about the same."""


def section(evidence: Evidence) -> Section:
    found = Section("length", "Length and endings")
    for players, tally in evidence.tallies.items():
        found.record(players, "", {name: measure(tally, name) for name in LENGTHS})
        found.record(players, "", {name: tally.outcome(name) for name in ENDINGS})
    _length(found, evidence)
    if len(evidence.tallies) > 1:
        _by_players(found, evidence.tallies)
    _endings(found, evidence)
    return found


def _length(found: Section, evidence: Evidence) -> None:
    tally, turns = evidence.tally, length_of(evidence.tally)
    facts: dict[str, object] = {"turns": turns, "is_fixed": len(tally.turns) == 1 and YES}
    if len(tally.turns) > 1 and not is_lower_bound(tally, "p90_turns"):
        facts["short"] = Count(tally.turns_quantile(0.1).value, "turn")
        facts["long"] = length_of(tally, "p90_turns")
    measured = evidence.measured_seconds_per_turn
    if seconds := measured or rules_of(evidence.game).seconds_per_turn:
        facts["measured" if measured else "assumed"] = Count(seconds, "second", int(seconds < 10))
        facts["minutes"] = Count(turns.value * seconds / 60, "minute")
    title = "Too many games do not end for a verdict on their length"
    if not tally.is_cut_off:
        entry = found.add(Finding("length", facts))
        title, bounds = (
            entry.finding.headline,
            ((1 - ABOUT) * turns.value, (1 + ABOUT) * turns.value),
        )
        text = f"A typical game lasts about {turns}"
        entry.claims = [Claim(text, "the length", _median, lambda n: Count(n, "turn"), bounds)]
    rows = [[name, _cell(tally, key)] for key, name in LENGTHS.items()]
    rows += [["1 in 10 end by", cell(tally.turns_quantile(0.1), ",.0f")]]
    rows += [["Shortest seen", f"{min(tally.turns):,}"], ["Longest seen", f"{max(tally.turns):,}"]]
    grid = TextTable([counted(evidence.game.players, "player"), "Turns"], rows)
    found.show(title, charts.lengths(tally.turns, turns.value), grid)


def _by_players(found: Section, tallies: dict[int, Tally]) -> None:
    series = {
        LENGTHS[name].lower(): {players: measure(tally, name) for players, tally in tallies.items()}
        for name in ("median_turns", "p90_turns")
    }
    rows = [[str(n), *(_cell(tally, name) for name in LENGTHS)] for n, tally in tallies.items()]
    is_cut = any(tally.count("truncated") for tally in tallies.values())
    found.show(
        "The length for each number of players",
        charts.lines(series, "Number of players", "Turns"),
        TextTable(["Players", *LENGTHS.values()], rows),
        "≥ marks a lower bound: some games did not end." if is_cut else "",
    )


def _endings(found: Section, evidence: Evidence) -> None:
    tallies, players = evidence.tallies, evidence.game.players
    if evidence.tally.outcome("tie").low > FEW_TIES.high and not evidence.metric.scoring:
        _too_frequent(found, evidence, "many_ties", FEW_TIES, players)
    stuck = [
        n for n in tallies if tallies[n].outcome("truncated", len(tallies)).low > FEW_CUT_OFF.high
    ]
    if stuck:
        worst = max(stuck, key=lambda n: (n == players, tallies[n].outcome("truncated").value))
        _too_frequent(found, evidence, "never_ends", FEW_CUT_OFF, worst)
    shown = [n for n in ENDINGS if n != "loss" or any(t.count(n) for t in tallies.values())]
    rows = [[str(n), *(cell(t.outcome(name)) for name in shown)] for n, t in tallies.items()]
    found.show(
        "How games end", None, TextTable(["Players", *map(ENDINGS.__getitem__, shown)], rows)
    )


def _too_frequent(
    found: Section, evidence: Evidence, kind: str, target: Target, players: int
) -> None:
    (match, tally), name, settings = (
        evidence.tables[players],
        target.measure,
        evidence.game.settings,
    )
    facts = measure_facts(tally, name) | {
        "limit": f"{settings.max_turns:,} turns or {settings.max_steps:,} decisions",
        "no_verdict": tally.is_cut_off and YES,
    }
    share = tally.outcome(name).value
    stake = NEVER_ENDING if tally.is_cut_off and name == "truncated" else share
    entry = found.add(Finding(kind, facts, stake, name))
    entry.fault, entry.match = TargetFault(target, entry.finding, tally), match
    if players == evidence.game.players:
        what = "end in a tie" if name == "tie" else "do not end"
        entry.claims = [
            Claim(
                f"Over {target.high:.0%} of games {what}",
                f"the share of games that {what}",
                lambda trial: trial.tally.outcome(name),
                lambda value: Share(value, 1),
                (target.high, math.inf),
                share,
            )
        ]


def _cell(tally: Tally, name: str) -> str:
    text = cell(measure(tally, name), ",.1f" if name == "turns" else ",.0f")
    return f"≥ {text}" if is_lower_bound(tally, name) else text


def _median(trial: ChangedGame) -> Estimate:
    return NO_DATA if trial.tally.is_cut_off else measure(trial.tally, "median_turns")
