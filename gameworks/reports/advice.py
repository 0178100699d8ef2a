"""What to change: for each problem, an edit that was measured to work, or why there is none."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from gameworks.analysis.balancing.advice import change_of, effects_of, why_none
from gameworks.analysis.balancing.edits import Limits
from gameworks.analysis.balancing.faults import MixedTableFault
from gameworks.analysis.balancing.mending import Mender, Remedy, adaptable_bot
from gameworks.analysis.bots.retrainer import Retrainer
from gameworks.analysis.findings.figures import YES
from gameworks.analysis.findings.finding import as_text, say
from gameworks.analysis.tournaments import has_decisions
from gameworks.engine.match import Match
from gameworks.output.display import counted
from gameworks.reports.content import Entry, Section, measure_name
from gameworks.reports.evidence import Evidence
from gameworks.reports.rerun_command import Request

MOST_SOUGHT = 5
GAMES_IN_ALL, GAMES_FOR_ONE = 3, 2  # times the report's games
OF_CHEAP_BOTS = 10  # times as many, where no network plays


@dataclass(frozen=True)
class Advice:
    change: str
    reason: str
    effect: str
    test: str
    settings: Mapping[str, Any]
    command: str


class Adviser:
    def __init__(self, evidence: Evidence, request: Request) -> None:
        self._evidence, self._request = evidence, request
        self.advice: list[Advice] = []
        self.section = Section("remedies", "The changes, tested")
        self.section.intro = (
            "Each change was tested by itself, on games that had no part in finding it."
        )

    def advise(self, problems: list[Entry]) -> None:
        """Gives each entry its advice. What it has found stays if it is stopped."""
        evidence = self._evidence
        is_random = set(evidence.provenance.policies) == {"random"} and has_decisions(evidence.game)
        sought = [each for each in problems if each.fault][:MOST_SOUGHT]
        for each in sought[:] if is_random else ():
            if not isinstance(each.fault, MixedTableFault):
                each.advice = say("played_at_random")
                sought.remove(each)
        games = evidence.sizes.each(GAMES_FOR_ONE, len(sought), GAMES_IN_ALL)
        matches: dict[Match | None, Match] = {}
        for each in sought:
            assert each.fault and each.match
            if each.match not in matches:
                matches[each.match] = self._adaptable([e for e in sought if e.match is each.match])
            match, is_trained = matches[each.match], matches[each.match] is not each.match
            count = games * OF_CHEAP_BOTS if isinstance(each.fault, MixedTableFault) else games
            remedy = Mender(each.fault, match, count, evidence.pool, Limits(match.game)).mend()
            if remedy.values:
                self._add(each, remedy, each.match, is_trained)
            else:
                more = [each.finding.say("advice"), say("try_balance") if remedy.tried else ""]
                each.advice = " ".join(filter(None, [why_none(match.game, remedy).text, *more]))

    def _adaptable(self, entries: list[Entry]) -> Match:
        match, own = entries[0].match, self._evidence.players.own_retrainer
        assert match
        if not (own and own.adapts) or isinstance(entries[0].fault, MixedTableFault):
            return match
        game, faults = match.game, [each.fault for each in entries if each.fault]
        retrainer = Retrainer(game, match.policies[0], own.further)  # type: ignore[arg-type]
        bot = adaptable_bot(retrainer, game, faults, Limits(game), self._evidence.pool)
        return match if bot is retrainer.bot else match.variant(policies=[bot] * game.players)

    def _add(self, entry: Entry, remedy: Remedy, match: Match, is_trained: bool) -> None:
        changed, request = match.game.with_settings(remedy.values), self._request
        change, effect = as_text(change_of(match.game, remedy)), as_text(effects_of(remedy))
        command = request.command(changed)
        if isinstance(remedy.fault, MixedTableFault):
            table: Any = list(match.policies)
            request = replace(request, policies=table, strongest=None, thorough=False, minutes=None)
            command = request.command(changed, "simulate")
        test = say("tested", is_trained=is_trained and YES)
        if all(each.settings != remedy.values for each in self.advice):
            reason = entry.finding.headline
            self.advice.append(Advice(change, reason, effect, test, remedy.values, command))
        entry.advice = f"{change} {effect}"
        if groups := remedy.after.groups:
            for name, each in groups.standings.items():
                figures = {measure_name(groups.metric): each.mean}
                self.section.record(changed.players, f"{change} {name}", figures)
            played = f"{counted(changed.players, 'player')}, {counted(groups.tally.games, 'game')}."
            self.section.compare_groups(change, groups, played)
