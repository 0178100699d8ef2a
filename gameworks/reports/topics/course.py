"""Is the game tense: does the lead change, and can a seat come from behind?"""

import math

from gameworks.analysis.findings.figures import Count, Share
from gameworks.analysis.findings.finding import Finding
from gameworks.analysis.shared.course import HALF_TIME, TENTHS
from gameworks.analysis.shared.course import course as course_of
from gameworks.engine.game import rules_of
from gameworks.output.charts import report as charts
from gameworks.output.display import TextTable
from gameworks.reports.content import Section, cell
from gameworks.reports.evidence import Evidence
from gameworks.reports.robustness import ChangedGame, Claim
from gameworks.stats.intervals import NO_DATA, Estimate

RUNAWAY = 0.85
"""A half-time leader who wins more often than this leaves the others little to play for."""


def section(evidence: Evidence) -> Section:
    found, course, game = Section("course", "The course of a game"), evidence.course, evidence.game
    if (
        not (course and course.has_leaders and evidence.tally.is_contest)
        or evidence.tally.is_cut_off
    ):
        return found
    is_for_score = bool(evidence.metric.scoring)
    if is_for_score and not course.leader_wins():
        return found
    score, lowest = rules_of(game).score_name, rules_of(game).low_score_leads
    found.intro = (
        f"The leader is the one seat with the {'fewest' if lowest else 'most'} {score} after a "
        "turn. Half-time is half-way through that game's turns."
    )
    leader, comebacks, changes = (
        course.leader_wins(),
        course.comebacks(),
        course.mean("lead_changes"),
    )
    figures = {
        "lead_changes": ("Lead changes in a game", changes, ".2f"),
        "half_time_leader_wins": ("The half-time leader wins", leader, ".1%"),
        "comebacks": ("Comebacks: the winner trailed at half-time", comebacks, ".1%"),
        "worst_deficit": (
            f"The winner's worst deficit, in {score}",
            course.mean("worst_deficit"),
            ".2f",
        ),
        "final_margin": (f"The final margin, in {score}", course.mean("final_margin"), ".2f"),
        "longest_stall": (
            "The longest stall: turns in a row with no change of score",
            course.mean("longest_stall"),
            ".1f",
        ),
    }
    found.record(game.players, "", {name: each for name, (_, each, _) in figures.items() if each})
    rows = [[title, cell(each, form)] for title, each, form in figures.values() if each]
    title = "No seat led alone at half-time in a game that was won"
    if leader and comebacks and changes:
        facts = {
            "leader": Share(leader.value),
            "changes": Count(changes.value, "time", 1),
            "comebacks": Share(comebacks.value),
        }
        if leader.low > RUNAWAY and not is_for_score:
            told = Finding("settled_early", facts, leader.value - RUNAWAY, "runaway")
            title = found.add(told, _runaway(evidence)).finding.headline
        else:
            is_open = leader.value > RUNAWAY and not is_for_score
            told = Finding("lead_undecided" if is_open else "lead_changes", facts)
            title = found.add(told).finding.headline
    curve = {10 * tenth: share for tenth in TENTHS if (share := course.leader_wins(tenth))}
    axes = "How much of the game has been played (%)", "The leader's share of the wins"
    chart = charts.lines({"the leader": curve}, *axes, 1 / game.players) if curve else None
    note = "Means over games. Those that nobody won count only for lead changes and stalls."
    found.show(title, chart, TextTable(["Measure", "Value"], rows), note)
    return found


def _runaway(evidence: Evidence) -> Claim:
    def leader_wins(trial: ChangedGame) -> Estimate:
        logged = course_of(trial.match, trial.fewer_games, trial.pool, evidence.sizes.events)
        return logged.leader_wins(HALF_TIME) or NO_DATA

    figure = "the half-time leader's share of the wins"
    return Claim("Games are settled early", figure, leader_wins, Share, (RUNAWAY, math.inf))
