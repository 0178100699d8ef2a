"""Which findings hold under other rulings, assumptions and players, and how the others change."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gameworks.analysis.findings.figures import Names
from gameworks.analysis.findings.finding import say
from gameworks.analysis.shared.plans import effort, playouts
from gameworks.analysis.skill.skill import SMALL_SEARCH
from gameworks.engine.draws import Draws
from gameworks.engine.game import rules_of
from gameworks.engine.narration import capitalise
from gameworks.output.display import TextTable
from gameworks.policies.lookup import resolve
from gameworks.reports.content import Entry
from gameworks.reports.evidence import Evidence
from gameworks.reports.robustness import (
    ASSUMPTION,
    DRAWS,
    FLIPS,
    RULING,
    UNTESTED,
    WEAKER,
    Change,
    Claim,
    ClaimOutcome,
    changes_to,
    drawn_change,
    put_to_the_test,
)
from gameworks.stats.sensitivity import SobolIndices, sobol_sensitivity

LEAST_DRIVER = 0.05
FEWEST_SEARCHED = 30
MOST_NAMED = 2


class Parameter(NamedTuple):
    who: str
    name: str
    words: str


@dataclass(frozen=True)
class Matrix:
    """A verdict for each claim under each change."""

    claims: list[Claim]
    rows: dict[Change, list[ClaimOutcome]]
    games: dict[Change, int]
    drivers: dict[Claim, dict[Parameter, SobolIndices]]
    """For each claim that the draws surely move, whose parameters do most of it."""

    @property
    def checks(self) -> list[ClaimOutcome]:
        return [check for row in self.rows.values() for check in row if check.verdict != UNTESTED]

    @property
    def guesses_that_matter(self) -> list[str]:
        changed = (each.change for each in self.checks if each.verdict in (FLIPS, WEAKER))
        return list(dict.fromkeys(c.words for c in changed if c.kind in (RULING, ASSUMPTION)))

    @property
    def driven(self) -> TextTable:
        rows = [
            [claim.text, capitalise(words), f"{each.alone:.0%}", f"{each.total:.0%}"]
            for claim, found in self.drivers.items()
            for (_, _, words), each in found.items()
        ]
        return TextTable(["Finding", "Depends on", "Alone", "With the others"], rows)

    @staticmethod
    def figure(check: ClaimOutcome) -> str:
        return (
            ""
            if check.verdict == UNTESTED
            else format(check.claim.shown(check.estimate.value), "bare")
        )


def matrix(evidence: Evidence, entries: list[Entry]) -> Matrix:
    """Also tells each entry how its finding fared."""
    claims = [claim for entry in entries for claim in entry.claims]
    games = _changes(evidence) if claims else {}
    checks = list(put_to_the_test(claims, games, evidence.pool))
    drawn = [each for each in checks if each.change.kind == DRAWS and each.verdict != UNTESTED]
    steps = _steps(evidence, drawn[0].change.match.draws) if drawn else {}
    drivers = {}
    for check in drawn:
        found = sobol_sensitivity(check.estimate, steps)
        drivers[check.claim] = {
            key: each for key, each in found.items() if each.total >= LEAST_DRIVER
        }
    for entry in entries:
        own = [each for each in checks if each.claim in entry.claims and each.verdict != UNTESTED]
        told = _how_it_changes([each for each in own if each not in drawn])
        told += [_over_the_draws(each, drivers[each.claim]) for each in own if each in drawn][:1]
        entry.robustness = " ".join(told)
    rows = {change: [each for each in checks if each.change == change] for change in games}
    return Matrix(claims, rows, games, drivers)


def _changes(evidence: Evidence) -> dict[Change, int]:
    """Each with its number of games."""
    match, sizes = evidence.match, evidence.sizes
    bots = [resolve(evidence.game, each) for each in evidence.ladder(SMALL_SEARCH)]
    changes, refused = changes_to(match, evidence.players, bots, evidence.pool)
    evidence.left_out |= refused
    usual, games = sizes.each(1 / 4, len(changes), 2.5), {}
    for change in changes:
        times_slower = effort([change.match]) // effort([match])
        if times_slower <= 1 or not any(map(playouts, change.match.policies)):
            games[change] = usual
        elif (searched := sizes.search_work // 2 // times_slower) >= FEWEST_SEARCHED:
            games[change] = min(searched, usual)
    if drawn := drawn_change(match, sizes.games):
        games[drawn] = sizes.games
    return games


def _steps(evidence: Evidence, draws: Draws) -> dict[Parameter, Sequence[float]]:
    """The draws of each parameter of everybody who plays in this report."""
    game = evidence.game
    named = (resolve(game, name) for name in (*rules_of(game).ladder, *rules_of(game).tactics))
    mixed = [policy for match, _ in evidence.lineups.values() for policy in match.policies]
    return {
        Parameter(each.who, name, each.in_words(name)): steps
        for each in draws.among([*evidence.match.policies, *mixed, *named])
        for name, steps in each.steps(draws.count).items()
    }


def _over_the_draws(check: ClaimOutcome, drivers: dict[Parameter, SobolIndices]) -> str:
    low, high = map(check.claim.shown, check.estimate[1:])
    names = Names([each.words for each in drivers][:3])
    return say("over_the_draws", figure=check.claim.figure, low=low, high=high, drivers=names)


def _how_it_changes(checks: list[ClaimOutcome]) -> list[str]:
    """The largest changes first. Those of the rules come before those of the players."""

    def size(check: ClaimOutcome) -> tuple[bool, float]:
        claim, value = check.claim, check.estimate.value
        gap = (
            abs(value - claim.size)
            if claim.size
            else max(claim.bounds[0] - value, value - claim.bounds[1])
        )
        return check.change.kind in (RULING, ASSUMPTION), gap

    changed = sorted(
        (each for each in checks if each.verdict in (FLIPS, WEAKER)), key=size, reverse=True
    )
    told = [
        say(
            "changes_with",
            change=e.change.words,
            figure=e.claim.figure,
            value=e.claim.shown(e.estimate.value),
        )
        for e in changed[:MOST_NAMED]
    ]
    if more := len({e.change for e in changed} - {e.change for e in changed[:MOST_NAMED]}):
        told.append(say("more_changes", cases=_others(more)))
    elif cases := len({each.change for each in checks} - {each.change for each in changed}):
        told.append(say("no_change_seen", cases=_others(cases)))
    return told


def _others(count: int) -> str:
    if count == 1:
        return "one other ruling, assumption or bot"
    return f"{count} other rulings, assumptions or bots"
