"""`gw.report`: is the game balanced, and what should change?"""

from typing import Any

from gameworks.analysis.playtests.reading import read_playtests
from gameworks.analysis.shared.course import landing_event
from gameworks.checks.first import checks_rules_first
from gameworks.engine.game import as_game
from gameworks.engine.match import Match
from gameworks.reports.cast import Cast
from gameworks.reports.earlier import read_earlier
from gameworks.reports.evidence import Evidence
from gameworks.reports.method import Method
from gameworks.reports.rerun_command import Request
from gameworks.reports.result import Report
from gameworks.reports.sizes import THOROUGH, Sizes
from gameworks.reports.stepper import Stepper, stepper_of
from gameworks.reports.topics import (
    advice,
    cards,
    course,
    factions,
    happenings,
    length,
    players,
    prices,
    robustness,
    seats,
    skill,
    strength,
)
from gameworks.reports.topics import playtests as playtests_topic
from gameworks.runs.arguments import (
    MAX_GAMES,
    checked_int,
    interval_options,
    seed_or_random,
)
from gameworks.runs.pool import Pool

TOPICS = (seats, factions, players, prices, length, cards, skill, course, happenings, strength)
MOST_TURNS_SHOWN = 2000


@checks_rules_first
def report(
    game: Any,
    policy: Any = None,
    games: int | None = None,
    seed: int | None = None,
    *,
    since: Any = None,
    playtests: Any = None,
    strongest: Any = None,
    thorough: bool = False,
    draws: int | None = None,
    confidence: float | None = None,
    workers: int | None = None,
    client: Any = None,
) -> Report:
    """Ask every question of a game. `report(game).save("report.html")` writes the page.

    The policy is the game's own, or `learned` if it has none. `games` are played at the game's own
    number of players, and every other part in proportion; below 20,000, so is the training.
    `thorough` plays five times as many. `strongest` takes the place of `learned`, which prices the
    cards and tests the findings and the changes. `since` is an earlier report, or its file.
    `playtests` is a folder of games from `gameworks serve`, whose people are set beside the bot.
    """
    options = interval_options(draws, confidence)
    game, seed = as_game(game), seed_or_random(seed)
    earlier = None if since is None else read_earlier(since, game, options.confidence)
    logs = [] if playtests is None else read_playtests(playtests, game)
    times = THOROUGH if thorough else 1
    asked = None if games is None else checked_int("games", games, 1, MAX_GAMES // times)
    cast = Cast.of(game, policy, strongest, asked and asked * times)
    named = cast.retrainer.bot if cast.retrainer and strongest is not None else None
    request = Request(cast.table if policy else [], named, asked, seed, thorough, draws, confidence)
    landing_event(game)  # refuses a faulty one before any training
    with Pool(workers, client) as pool:
        cast = cast.trained(pool, policy)
        cast = cast.checked(pool, options, may_replace=not policy and strongest is None)
        match = Match(game, cast.table, seed, options=options)
        evidence = Evidence(match, cast, Sizes.of(match, asked, times), pool)
        evidence.gather()
        if logs:
            evidence.add_playtests(logs)
        sections = [topic.section(evidence) for topic in (playtests_topic, *TOPICS)]
        findings = [finding for section in sections for finding in section.findings]
        findings.sort(key=lambda finding: finding.rank, reverse=True)
        changes = advice.what_to_change(evidence, findings, request)
        sections.append(changes.section)
        matrix = robustness.matrix(evidence, findings)
        steppers = _three_games(evidence)
    method = Method.of(evidence, request.command(game, playtests=playtests))
    return Report(method, changes, findings, sections, matrix, steppers, earlier, evidence.people)


def _three_games(evidence: Evidence) -> list[Stepper]:
    first = evidence.first_of_length
    median = int(evidence.tally.turns_quantile(0.5).value)
    steppers = []
    for title, turns in (("Typical", median), ("Shortest", min(first)), ("Longest", max(first))):
        if turns <= MOST_TURNS_SHOWN:
            budget = evidence.sizes.games // 2
            steppers.append(stepper_of(title, evidence.match, first[turns], budget, evidence.pool))
        else:
            evidence.left_out[f"The {title.lower()} game"] = (
                f"It has {turns:,} turns. `gameworks replay` tells it as game {first[turns]}."
            )
    return steppers
