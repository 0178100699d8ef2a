"""Whether a bot is good enough to judge its game: the checks, the verdict, and their wording."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from gameworks.analysis.bots.endings import Endings
from gameworks.analysis.bots.opponents import HeadToHead
from gameworks.analysis.shared.result import listed, sentences
from gameworks.stats import intervals
from gameworks.stats.intervals import NO_DATA, Estimate
from gameworks.stats.tally import MAX_CUT_OFF
from gameworks.stats.verdicts import MARGIN, UNDECIDED

GOOD_ENOUGH, TOO_WEAK, NOTHING_TO_LEARN = "good enough", "too weak", "nothing to learn"
PASSED, FAILED, NOT_TESTED = "passed", "failed", "not tested"
SEARCH, BEST_REPLY, SURE_WINS = "mcts", "best reply", "sure wins"

MAX_REPLY_GAIN, MAX_GAMES_WITH_A_MISS = 0.1, 0.02
TOLERANCE = 0.05
"""A check fails if its figure is surely over the limit. If not, it passes if the figure is surely
less than this much over."""


@dataclass(frozen=True)
class Check:
    name: str
    figure: Estimate
    """Less is better. 1 is a whole win, or twice a score's standard deviation."""
    limit: float
    fault: str = ""
    """What is wrong if it fails, as a clause."""

    @property
    def result(self) -> str:
        if math.isnan(self.figure.value):
            return NOT_TESTED
        if self.figure.low > self.limit:
            return FAILED
        return PASSED if self.figure.high < self.limit + TOLERANCE else UNDECIDED


@dataclass
class Strength:
    """What is known of a bot."""

    confidence: float
    cut_off: Estimate
    opponents: dict[str, HeadToHead]
    reply: HeadToHead | None = None
    """A best reply, against the bot."""
    endings: Endings | None = None
    not_tested: dict[str, str] = field(default_factory=dict)
    """For each check that applies and was left out, the reason."""
    is_complete: bool = False
    """Whether all the checks were made that this game allows."""

    @property
    def hardest(self) -> HeadToHead:
        return min(self.opponents.values(), key=lambda each: each.lead.value)

    @property
    def games_end(self) -> bool:
        return self.cut_off.low <= MAX_CUT_OFF

    @property
    def checks(self) -> list[Check]:
        return list(self._checks())

    def _checks(self) -> Iterator[Check]:
        yield Check("games end", self.cut_off, MAX_CUT_OFF, "its games do not end")
        for name, each in self.opponents.items():
            yield Check(f"against {name}", each.lead.negated(), MARGIN)
        if self.reply:
            yield Check(BEST_REPLY, self.reply.lead, MAX_REPLY_GAIN, "a best reply gains too much")
        if self.endings:
            misses = intervals.proportion(
                self.endings.games_with_a_miss, self.endings.games, confidence=self.confidence
            )
            yield Check(SURE_WINS, misses, MAX_GAMES_WITH_A_MISS, "it misses sure wins")
        for name in self.not_tested:
            yield Check(name, NO_DATA, math.nan)

    @property
    def beaten_by(self) -> list[str]:
        return [name for name, each in self.opponents.items() if each.lead.high < -MARGIN]

    @property
    def beats_random(self) -> bool:
        """True also where random play is no fair comparison."""
        return "random" not in self.opponents or self.opponents["random"].lead.low > 0

    @property
    def _table_wins(self) -> HeadToHead | None:
        """The comparison with random play, if all seats win or lose together."""
        found = self.opponents.get("random")
        return found if found and found.as_table and not found.performance.scoring else None

    @property
    def is_always_won(self) -> bool:
        return self._table_wins is not None and self._table_wins.theirs > 1 - MARGIN

    @property
    def _never_wins(self) -> bool:
        return self._table_wins is not None and not self._table_wins.own.value

    @property
    def faults(self) -> list[str]:
        found = [f"it does worse than {listed(self.beaten_by)}"] if self.beaten_by else []
        found += [check.fault for check in self.checks if check.result == FAILED and check.fault]
        if self._never_wins:
            found.append("it never wins")
        return found

    @property
    def verdict(self) -> str:
        if self.is_always_won:
            return NOTHING_TO_LEARN
        if self.faults:
            return TOO_WEAK
        if not self.is_complete or any(check.result == UNDECIDED for check in self.checks):
            return UNDECIDED
        return GOOD_ENOUGH if self.beats_random else NOTHING_TO_LEARN

    @property
    def finding(self) -> str:
        hardest = self.hardest
        role = "The best other player" if hardest.as_table else "Its hardest opponent"
        return sentences(
            self.on_cut_off,
            f"{role} is {hardest.opponent}: {hardest.in_words}.",
            self._on_verdict,
            self._on_reply,
            self._on_sure_wins,
            *self._on_left_out,
        )

    @property
    def on_cut_off(self) -> str:
        if self.games_end:
            return ""
        return (
            f"With the bot in every seat, {self.cut_off.value:.0%} of games are cut off at "
            "max_turns or max_steps."
        )

    @property
    def _on_verdict(self) -> str:
        if self.is_always_won:
            return (
                "There is nothing to learn, because even random play wins. If a quick win is the "
                'point, give the Rules aim="turns".'
            )
        if self.verdict == NOTHING_TO_LEARN:
            return (
                "There seems to be nothing to learn: no player that was tried does clearly better "
                "than random play."
            )
        if self.verdict == TOO_WEAK:
            return f"The bot is too weak to judge the game: {listed(self.faults)}."
        if self.verdict == GOOD_ENOUGH:
            names = listed(list(self.opponents))
            return (
                f"The bot is good enough to judge the game: it does as well as {names}, or better."
            )
        doubts = []
        if not self.beats_random:
            doubts.append("it was not shown to beat random play")
        if unsettled := [check.name for check in self.checks if check.result == UNDECIDED]:
            doubts.append(
                f"too few games were played to settle some checks ({', '.join(unsettled)})"
            )
        if not self.is_complete:
            doubts.append("some checks were left out")
        return (
            f"It is not known whether the bot is good enough to judge the game: {listed(doubts)}."
        )

    @property
    def _on_reply(self) -> str:
        if not self.reply:
            return ""
        if self.reply.lead.low <= 0:
            return "A best reply, trained from a copy of it, was not shown to gain on it."
        gain = self.reply.metric.amount(abs(self.reply.gain.value))
        return f"A best reply, trained from a copy of it, gains {gain}."

    @property
    def _on_sure_wins(self) -> str:
        if not (self.endings and self.endings.sure_wins):
            return ""
        found = self.endings
        if not found.missed:
            return f"It took all {found.sure_wins:,} of its wins in one move."
        return (
            f"It missed {found.missed:,} of its {found.sure_wins:,} wins in one move, in "
            f"{found.games_with_a_miss / found.games:.1%} of its games."
        )

    @property
    def _on_left_out(self) -> Iterator[str]:
        for reason in dict.fromkeys(self.not_tested.values()):
            names = [name for name, why in self.not_tested.items() if why == reason]
            yield f"Not tested: {', '.join(names)}. {reason.removesuffix('.')}."
