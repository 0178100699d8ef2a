"""`gw.report`: is the game balanced, and what should change?"""

from typing import Any

from gameworks.analysis.findings.figures import Count
from gameworks.analysis.findings.finding import say
from gameworks.analysis.playtests.reading import read_playtests
from gameworks.analysis.shared.course import landing_event
from gameworks.analysis.shared.time_limit import Speed, TimeLimit
from gameworks.checks import first as first_check
from gameworks.engine.game import as_game, without_position
from gameworks.engine.match import Match
from gameworks.files.errors import InputError
from gameworks.files.terminal import print_stderr
from gameworks.learning.learned_policy import MIN_DECISIONS, training_for
from gameworks.reports.advice import Adviser
from gameworks.reports.earlier import read_earlier
from gameworks.reports.evidence import Evidence
from gameworks.reports.method import Method
from gameworks.reports.players import Players
from gameworks.reports.rerun_command import Request
from gameworks.reports.result import Report
from gameworks.reports.sizes import THOROUGH, WHOLE_WORK, Sizes
from gameworks.reports.stepper import Stepper, stepper_of
from gameworks.reports.summary import Summary
from gameworks.reports.topics import (
    cards,
    choices,
    course,
    factions,
    happenings,
    length,
    robustness,
    seats,
    skill,
)
from gameworks.reports.topics import playtests as playtests_topic
from gameworks.runs.arguments import MAX_GAMES, checked_int, interval_options, seed_or_random
from gameworks.runs.pool import Pool

SECTIONS = (
    playtests_topic.section,
    seats.section,
    factions.section,
    factions.mixed_tables,
    choices.section,
    length.section,
    cards.section,
    skill.section,
    course.section,
    happenings.section,
    skill.strength,
)
MOST_TURNS_SHOWN = 2000
# Shares of the time that is left, with `minutes`
TRAINING_SHARE, FURTHER_SHARE, PLAY_SHARE = 0.4, 0.04, 0.5
WRITING_SECONDS = 5
WORTH_ANNOUNCING = 10_000  # games


def report(
    game: Any,
    policy: Any = None,
    games: int | None = None,
    seed: int | None = None,
    *,
    minutes: float | None = None,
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

    One player gives the figures: `policy`, or else the strongest that is found, which is usually
    `learned`. `strongest` takes the place of `learned`. `games` are played at the game's own number
    of players, and every other part in proportion; below 20,000, so is the training. `thorough`
    plays five times as many, and `minutes` as many as fit. If it is stopped, it gives what it has.
    `since` is an earlier report, or its file. `playtests` is a folder of games from `gameworks
    serve`, whose people are set beside the bot.
    """
    clock, options = TimeLimit(minutes), interval_options(draws, confidence)
    if clock.minutes and games is not None:
        raise InputError("Give games or minutes, not both.")
    game, seed, times = as_game(game), seed_or_random(seed), THOROUGH if thorough else 1
    earlier = None if since is None else read_earlier(since, game, options.confidence)
    logs = [] if playtests is None else read_playtests(playtests, game)
    asked = None if games is None else checked_int("games", games, 1, MAX_GAMES // times)
    landing_event(game)  # refuses a faulty one before any training
    if clock.minutes:
        print_stderr(f"The report on {game.title} takes up to {clock.minutes:g} minutes.")
    first_check.refuse_faulty_rules(without_position(game))
    with Pool(workers, client) as pool:
        seconds = TRAINING_SHARE * clock.seconds_left if clock.minutes else 0
        decisions = training_for(asked and asked * times)
        players = Players.of(game, policy, strongest, decisions, seconds, pool, options)
        match = Match(game, players.table, seed, options=options)
        evidence = Evidence(match, players, _sizes(match, players, asked, times, clock, pool), pool)
        evidence.gather(logs, clock.deadline - WRITING_SECONDS)
        named = players.learner if strongest is not None else None
        request = Request(
            players.table if policy else [],
            named,
            asked,
            seed,
            thorough,
            draws,
            confidence,
            clock.minutes,
        )
        return _report_on(evidence, request, playtests, earlier)


def _sizes(
    match: Match, players: Players, games: int | None, times: int, clock: TimeLimit, pool: Pool
) -> Sizes:
    sizes = Sizes.of(match, games, times)
    if clock.minutes:
        speed = Speed(match, pool)
        if retrainer := players.retrainer:
            retrainer.further = max(
                clock.decisions(speed, FURTHER_SHARE, retrainer.further), MIN_DECISIONS
            )
        fitting = clock.games(speed, PLAY_SHARE / WHOLE_WORK, sizes.games)
        return sizes if fitting == sizes.games else Sizes.of(match, fitting, 1)
    if games is None or games >= WORTH_ANNOUNCING:
        seconds = WHOLE_WORK * sizes.games / Speed(match, pool).games_a_second
        if seconds > 30:
            print_stderr(
                f"The rest of the report takes about {Count(max(seconds / 45, 1), 'minute')}."
            )
    return sizes


def _report_on(evidence: Evidence, request: Request, playtests: Any, earlier: Any) -> Report:
    sections = [section(evidence) for section in SECTIONS]
    entries = [entry for section in sections for entry in section.entries]
    entries.sort(key=lambda each: -each.finding.stake - 1 if each.is_problem else 0)
    problems, adviser = [each for each in entries if each.is_problem], Adviser(evidence, request)
    evidence.stage("what to change", lambda: adviser.advise(problems))
    for each in problems:
        each.advice = each.advice or each.finding.say("advice") or say("try_balance")
    matrix = evidence.stage(
        "other rulings and players", lambda: robustness.matrix(evidence, entries)
    )
    matrix = matrix or robustness.Matrix([], {}, {}, {})
    steppers = evidence.stage("games to step through", lambda: _three_games(evidence)) or []
    method = Method.of(evidence, matrix.games, request.command(evidence.game, playtests=playtests))
    summary = Summary.of(evidence, method, entries, adviser.advice, matrix)
    sections.append(adviser.section)
    return Report(method, summary, entries, sections, matrix, steppers, earlier, evidence.people)


def _three_games(evidence: Evidence) -> list[Stepper]:
    first = evidence.first_of_length
    median = int(evidence.tally.turns_quantile(0.5).value)
    steppers = []
    for title, turns in (("Typical", median), ("Shortest", min(first)), ("Longest", max(first))):
        if turns <= MOST_TURNS_SHOWN:
            budget = evidence.sizes.games // 4
            steppers.append(stepper_of(title, evidence.match, first[turns], budget, evidence.pool))
        else:
            evidence.left_out[f"the {title.lower()} game"] = (
                f"It has {turns:,} turns. `gameworks replay` tells it as game {first[turns]}."
            )
    return steppers
