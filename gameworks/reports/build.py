"""`gw.report`: is the game balanced, and what should change?"""

from typing import Any

from gameworks.engine.replay import replay
from gameworks.reports import rerun_command
from gameworks.reports.evidence import Evidence
from gameworks.reports.result import Report
from gameworks.reports.sizes import Sizes
from gameworks.reports.stepper import Stepper
from gameworks.reports.topics import (
    cards,
    course,
    happenings,
    length,
    players,
    remedies,
    robustness,
    seats,
    skill,
)
from gameworks.runs.arguments import match_of
from gameworks.runs.pool import Pool

TOPICS = (seats, length, cards, skill, players, course, happenings)
MOST_TURNS_SHOWN = 2000


def report(
    game: Any,
    policy: Any = None,
    games: int | None = None,
    seed: int | None = None,
    *,
    thorough: bool = False,
    workers: int | None = None,
    client: Any = None,
) -> Report:
    """Ask every question of a game. `report(game).save("report.html")` writes the page.

    `games` are played at the game's own number of players, and every other part in proportion.
    `thorough` plays five times as many.
    """
    match = match_of(game, policy, seed)
    with Pool(workers, client) as pool:
        evidence = Evidence(match, Sizes.of(match, games, thorough), pool)
        evidence.gather()
        sections = [topic.section(evidence) for topic in TOPICS]
        findings = [finding for section in sections for finding in section.findings]
        findings.sort(key=lambda finding: finding.rank, reverse=True)
        sections.insert(0, remedies.section(evidence, findings))
        matrix = robustness.matrix(evidence, findings)
    steppers = _three_games(evidence)
    count = evidence.sizes.games
    return Report(
        match.game,
        evidence.provenance,
        evidence.yardstick,
        count,
        findings,
        sections,
        matrix,
        steppers,
        rerun_command.command(match, count) or rerun_command.call(match, count),
        _games_played(evidence),
        evidence.left_out,
    )


def _three_games(evidence: Evidence) -> list[Stepper]:
    first = evidence.first_of_length
    median = int(evidence.tally.turns_quantile(0.5).value)
    steppers = []
    for title, turns in (("Typical", median), ("Shortest", min(first)), ("Longest", max(first))):
        if turns <= MOST_TURNS_SHOWN:
            steppers.append(Stepper(title, replay(evidence.match, first[turns])))
        else:
            evidence.left_out[f"The {title.lower()} game"] = (
                f"It has {turns:,} turns. `gameworks replay` tells it as game {first[turns]}."
            )
    return steppers


def _games_played(evidence: Evidence) -> dict[str, list[int]]:
    played = {
        "Seats, length and endings, for each number of players": [
            tally.games for tally in evidence.tallies.values()
        ],
        "The course of a game, and landings": [evidence.course.games],
        "Each card or square": [evidence.impact.games],
        "Each pairing of bots, in every seat": [
            showing.games for showing in evidence.skill._showings.values()
        ],
        "Each mixed table, in every order": [
            showing.games for table in evidence.lineups.values() for showing in table.values()
        ],
        "Each changed ruling, assumption or bot (fewer for cards and pairings)": list(
            evidence.changes.values()
        ),
    }
    return {part: sorted({min(games), max(games)}) for part, games in played.items() if any(games)}
