"""How long people take. It needs only the logs, and so outlasts an edit to the rules."""

import math
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gameworks.analysis.playtests.reading import Answer, answers_in
from gameworks.runs.playtests.log import PlaytestLog
from gameworks.stats import intervals
from gameworks.stats.intervals import NO_DATA, Estimate

BREAK_SECONDS = 600
"""A longer wait for an answer is taken for a break."""
MOST_LISTED = 5


@dataclass(frozen=True)
class DecisionTime:
    decision: str
    answers: int
    median_seconds: float
    p90_seconds: float


@dataclass(frozen=True)
class Hesitation:
    file: str
    pick: int
    turn: int
    name: str
    decision: str
    options: int
    seconds: float


@dataclass(frozen=True)
class Times:
    seconds_per_turn: Estimate
    """At a table where every seat is a person."""
    minutes_per_game: Estimate
    """By the clock, for the finished games, with bots in their seats and without breaks."""
    decisions: list[DecisionTime]
    hesitations: list[Hesitation]


def times_of(logs: Sequence[PlaytestLog], confidence: float) -> Times:
    timed = [each for log in logs for each in answers_in(log) if _is_timed(each)]
    if not timed:
        return Times(NO_DATA, NO_DATA, [], [])
    by_decision = defaultdict(list)
    for answer in timed:
        by_decision[answer.move.picks[0].decision].append(_seconds(answer))
    decisions = [
        DecisionTime(name, len(seconds), *map(float, np.quantile(seconds, [0.5, 0.9])))
        for name, seconds in by_decision.items()
    ]
    usual = statistics.median(map(_seconds, timed))
    longest = sorted(timed, key=_seconds, reverse=True)[:MOST_LISTED]
    return Times(
        _seconds_per_turn([log for log in logs if log.moves[1:]], usual, confidence),
        _minutes_per_game(logs, usual, confidence),
        sorted(decisions, key=lambda each: -each.median_seconds),
        list(map(_hesitation, longest)),
    )


def _is_timed(answer: Answer) -> bool:
    return answer.move.seconds is not None and answer.move.seconds <= BREAK_SECONDS


def _seconds(answer: Answer) -> float:
    return answer.move.seconds or 0.0


def _seconds_per_turn(logs: Sequence[PlaytestLog], usual: float, confidence: float) -> Estimate:
    """A ratio estimate, with games as the samples. An answer with no time counts as a usual one."""
    seconds = np.array(
        [sum(_seconds(a) if _is_timed(a) else usual for a in answers_in(log)) for log in logs]
    )
    turns = np.array([_turns_played(log) * len(log.people) / len(log.names) for log in logs])
    ratio = float(seconds.sum() / turns.sum())
    residuals = (seconds - ratio * turns) / turns.mean()
    error = intervals.mean(0.0, float(residuals @ residuals), len(logs), confidence=confidence)
    return error.moved(ratio).within(0, math.inf)


def _turns_played(log: PlaytestLog) -> int:
    """A turn in which nobody has answered yet does not count."""
    last, start = log.moves[-1], log.header.start
    is_begun = last.is_last or last.picks[-1].turn == last.turn
    before = max(start.turn - 1, 0) if start else 0
    return max(last.turn - (not is_begun) - before, 1)


def _minutes_per_game(logs: Sequence[PlaytestLog], usual: float, confidence: float) -> Estimate:
    minutes = []
    for log in (log for log in logs if log.moves[-1].result and not log.header.start):
        gaps = np.diff([move.time.timestamp() for move in log.moves])
        if len(gaps):
            gaps[0] = log.moves[1].seconds or usual  # the server may have waited for its people
            minutes.append(np.where((gaps < 0) | (gaps > BREAK_SECONDS), usual, gaps).sum() / 60)
    if not minutes:
        return NO_DATA
    total, squares = float(np.sum(minutes)), float(np.dot(minutes, minutes))
    return intervals.mean(total, squares, len(minutes), confidence=confidence).within(0, math.inf)


def _hesitation(answer: Answer) -> Hesitation:
    log, pick = answer.log, answer.move.picks[0]
    return Hesitation(
        file=log.label,
        pick=answer.pick,
        turn=pick.turn,
        name=log.names[pick.seat],
        decision=pick.decision,
        options=pick.option_count,
        seconds=_seconds(answer),
    )
