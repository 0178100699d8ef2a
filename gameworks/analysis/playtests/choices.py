"""What people chose, beside what the bot would have chosen at the same decisions."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gameworks.analysis.actions import after_action, as_its_seat_sees
from gameworks.analysis.playtests.reading import answers_in
from gameworks.analysis.shared import measures
from gameworks.analysis.shared.pairs import paired
from gameworks.analysis.shared.plans import REPLAY, effort, playouts
from gameworks.engine.game import Game, has_secrets
from gameworks.engine.match import Match
from gameworks.engine.stepped_game import Advisor, SteppedGame
from gameworks.files.errors import InputError
from gameworks.runs.arguments import derive_seed
from gameworks.runs.playtests.entries import Pick
from gameworks.runs.playtests.log import PlaytestLog
from gameworks.runs.playtests.replaying import repeat
from gameworks.runs.pool import Pool
from gameworks.runs.positions.position import Position, position_of
from gameworks.stats.intervals import Estimate, z_score

BOT_SAMPLES = 8
"""How often a bot is asked at each decision, since its choice may be random."""
FEWEST_OFFERS = 10
MOST_SCREENED, MOST_LISTED = 200, 5
SCREENING_GAMES, FINAL_GAMES = (16, 400), (100, 10_000)
"""The fewest and the most, for each action."""


@dataclass(frozen=True)
class Choice:
    log: PlaytestLog
    number: int
    pick: Pick
    bot: dict[str, float]
    """How often the bot takes each action there."""
    table: Match
    position: Position | None
    """Kept only if the bot would mostly do something else."""

    @property
    def bots_action(self) -> str:
        return max(self.bot, key=self.bot.__getitem__)


@dataclass(frozen=True)
class OptionRate:
    decision: str
    action: str
    offered: int
    people: float
    bot: float
    difference: Estimate
    """Its interval allows for the number of options that were compared."""

    @property
    def is_sure(self) -> bool:
        return self.difference.low > 0 or self.difference.high < 0


@dataclass(frozen=True)
class CostlyMove:
    file: str
    pick: int
    turn: int
    name: str
    decision: str
    action: str
    bots_action: str
    cost: Estimate
    """In the seat's share of the win, or its score, if the bot plays on in every seat."""


def choices_in(log: PlaytestLog, game: Game, table: Match) -> Iterator[Choice]:
    """Those that people made without a hint. The log must be of this game."""
    hinted = {
        answer.pick + place
        for answer in answers_in(log)
        for place in range(len(answer.move.picks))
        if answer.move.hinted
    }
    stepped = SteppedGame(game, log.header.seed)
    advisor = Advisor(stepped, table.lineup)
    samples = 1 if any(map(playouts, table.policies)) else BOT_SAMPLES
    for number, pick in enumerate(repeat(stepped, log.moves, log.path), 1):
        if pick.options and number not in hinted:
            counts = Counter(game.actions[advisor.choice(n + 1)] for n in range(samples))
            bot = {action: count / samples for action, count in counts.items()}
            is_usual = bot.get(pick.action, 0) == max(bot.values())
            position = None if is_usual else position_of(game, stepped.state, log.label)
            yield Choice(log, number, pick, bot, table, position)


def option_rates(choices: Sequence[Choice], confidence: float) -> list[OptionRate]:
    """The surest differences first.

    People and the bot meet the same decisions, so each gives a paired difference, as in McNemar's
    test. The variance has one more discordant pair, so that full agreement has an interval too.
    """
    pairs: dict[tuple[str, str], list[tuple[float, float]]] = defaultdict(list)
    for choice in choices:
        for action in choice.pick.options or ():
            taken = float(action == choice.pick.action)
            pairs[choice.pick.decision, action].append((taken, choice.bot.get(action, 0.0)))
    pairs = {key: found for key, found in pairs.items() if len(found) >= FEWEST_OFFERS}
    rates = []
    for (decision, action), found in pairs.items():
        people, bot = (sum(column) / len(found) for column in zip(*found, strict=True))
        error = math.sqrt(1 + sum((taken - chance) ** 2 for taken, chance in found)) / len(found)
        reach, gap = z_score(len(pairs), confidence=confidence) * error, people - bot
        difference = Estimate(gap, gap - reach, gap + reach).within(-1, 1)
        rate = OptionRate(decision, action, len(found), people, bot, difference)
        rates.append((abs(gap) / error, rate))
    return [rate for _, rate in sorted(rates, key=lambda each: -each[0])]


def costliest_moves(choices: Sequence[Choice], games: int, pool: Pool) -> list[CostlyMove]:
    """The moves that look worst are measured again on other games, which removes their bad luck.

    Each of the two stages plays about `games` games in all.
    """
    unusual = [choice for choice in choices if choice.position]
    unusual.sort(
        key=lambda choice: choice.bot.get(choice.pick.action, 0) - max(choice.bot.values())
    )
    screened = _valued(unusual[:MOST_SCREENED], games, SCREENING_GAMES, 0, pool)
    worst = [choice for choice, _ in screened[: 2 * MOST_LISTED]]
    return [
        CostlyMove(
            file=choice.log.label,
            pick=choice.number,
            turn=choice.pick.turn,
            name=choice.log.names[choice.pick.seat],
            decision=choice.pick.decision,
            action=choice.pick.action,
            bots_action=choice.bots_action,
            cost=cost,
        )
        for choice, cost in _valued(worst, games, FINAL_GAMES, REPLAY, pool)[:MOST_LISTED]
        if cost.low > 0
    ]


def _valued(
    choices: Sequence[Choice], games: int, bounds: tuple[int, int], purpose: int, pool: Pool
) -> list[tuple[Choice, Estimate]]:
    """The costliest first. A move is left out if what its seat cannot see cannot be dealt again."""
    costs = []
    for choice in choices:
        assert choice.position
        try:
            at, table = as_its_seat_sees(choice.position), choice.table
        except InputError:
            continue
        if has_secrets(at) and at.seen_by is None:
            continue
        seed, work = derive_seed(table.seed, purpose), effort([table])
        each = max(min(games // (2 * len(choices) * work), bounds[1]), bounds[0])
        both = [after_action(table, at, a, seed) for a in (choice.pick.action, choice.bots_action)]
        own, scoring = measures.by_seat(table.columns)[at.seat], table.columns.scoring
        _, (pairs,) = paired(pool, both, each, [own] if scoring else [])
        gain = pairs.change(own, len(choices))
        costs.append((choice, gain.negated() if scoring and scoring.low_leads else gain))
    return sorted(costs, key=lambda each: -each[1].value)
