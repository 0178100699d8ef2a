"""Whether a bot is good enough to judge its game: the checks, and the verdict."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from gameworks.analysis.bots.endings import Endings
from gameworks.analysis.bots.opponents import HeadToHead
from gameworks.analysis.findings.figures import Names, listed
from gameworks.analysis.findings.finding import Finding, finding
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

    def findings(self) -> Iterator[Finding]:
        hardest, reply, endings = self.hardest, self.reply, self.endings
        if not self.games_end:
            yield finding("train.cut_off", share=self.cut_off.value)
        kind = "train.best_other" if hardest.as_table else "train.hardest"
        yield finding(kind, opponent=hardest.opponent, result=hardest.in_words)
        kind = "always_won" if self.is_always_won else self.verdict.replace(" ", "_")
        names = {"faults": self.faults, "opponents": [*self.opponents], "doubts": [*self._doubts()]}
        yield Finding(f"train.{kind}", {key: Names(own) for key, own in names.items()})
        if reply:
            kind = "train.reply_gains" if reply.lead.low > 0 else "train.reply_fails"
            yield finding(kind, gain=reply.metric.amount(abs(reply.gain.value)))
        if endings and endings.sure_wins:
            kind = "train.missed_wins" if endings.missed else "train.took_wins"
            share = endings.games_with_a_miss / endings.games
            yield finding(kind, wins=endings.sure_wins, missed=endings.missed, share=share)
        for reason in dict.fromkeys(self.not_tested.values()):
            checks = ", ".join(name for name, why in self.not_tested.items() if why == reason)
            yield finding("train.not_tested", checks=checks, reason=reason.removesuffix("."))

    def _doubts(self) -> Iterator[str]:
        if not self.beats_random:
            yield "it was not shown to beat random play"
        if unsettled := [check.name for check in self.checks if check.result == UNDECIDED]:
            yield f"too few games were played to settle some checks ({', '.join(unsettled)})"
        if not self.is_complete:
            yield "some checks were left out"
