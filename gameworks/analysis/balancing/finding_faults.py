"""All that stands out in a game, with one policy in every seat."""

from collections.abc import Iterator, Sequence

from gameworks.analysis.balancing.faults import (
    FEW_CUT_OFF,
    FactionFault,
    Fault,
    OptionFault,
    SeatFault,
    TargetFault,
    measure_facts,
)
from gameworks.analysis.choices.judging import Judge
from gameworks.analysis.factions.grouping import factions_of, play_grouped, tables_for, titles_of
from gameworks.analysis.findings.finding import Finding
from gameworks.analysis.findings.groups import Groups
from gameworks.analysis.tournaments import has_decisions
from gameworks.analysis.tuning.targets import Target
from gameworks.engine.match import Match
from gameworks.runs.pool import Pool
from gameworks.stats.payoff_metric import PayoffMetric

USUAL_MARGIN = 0.02
"""Two trained bots can differ by a point on a seat, so a smaller gap is not worth an edit."""
WORK = 8
"""Finding them takes about as long as so many times its games."""
NEVER_ENDING = 1000  # a stake that comes before any other


def find_faults(
    match: Match,
    games: int,
    pool: Pool,
    targets: Sequence[Target] = (),
    margin: float = USUAL_MARGIN,
) -> list[Fault]:
    """The worst first. `games` screen the options, and twice as many judge the seats."""
    found = _faults(match, games, pool, targets, margin)
    return sorted(found, key=lambda each: -each.finding.stake)


def _faults(
    match: Match, games: int, pool: Pool, targets: Sequence[Target], margin: float
) -> Iterator[Fault]:
    game = match.game
    tally, dealt = play_grouped(pool, [match], factions_of(game), 2 * games)
    for target in (each for each in targets if each.miss(tally) > 0):
        facts = measure_facts(tally, target.measure) | {"target": str(target)}
        yield TargetFault(target, Finding("target_missed", facts, 1, target.measure), tally)
    if tally.is_cut_off:
        never = Finding("never_ends", measure_facts(tally, "truncated"), NEVER_ENDING, "truncated")
        yield TargetFault(FEW_CUT_OFF, never, tally)
        return
    metric = PayoffMetric.of(tally, margin)
    if tally.is_contest and (seats := Groups.of_seats(metric, tally)).is_uneven:
        yield SeatFault(seats, seats.finding("seats"))
    for trait in dealt:
        own, grouped = tally, dealt
        if (tables := tables_for(game, trait)) != [game]:
            own, grouped = play_grouped(pool, list(map(match.variant, tables)), [trait], 2 * games)
        names = titles_of(game, trait, grouped[trait].values)
        if (groups := Groups.of_trait(metric, own, grouped[trait], names)).is_uneven:
            yield FactionFault(groups, groups.finding("factions"), trait)
    if has_decisions(game):
        judge = Judge(match, games, pool).run()
        yield from (OptionFault(each, judge) for each in judge.faults)
