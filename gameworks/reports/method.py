"""What a report played, and what it rests on."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from gameworks.analysis.findings.names import (
    bot_meaning,
    bot_name,
    decision_meaning,
    in_words,
    plain_bot_name,
    setting_meaning,
    setting_words,
)
from gameworks.analysis.skill.result import DECISION
from gameworks.engine.deck_size import deck_size
from gameworks.engine.game import Game, changed_settings, rules_of, setting_fields
from gameworks.engine.interval_options import DEFAULT_CONFIDENCE
from gameworks.engine.narration import capitalise
from gameworks.kit.settings import setting_info
from gameworks.policies.network.policy import NetworkPolicy
from gameworks.reports.evidence import Evidence
from gameworks.runs.provenance import Provenance
from gameworks.stats.intervals import interval_title
from gameworks.stats.payoff_metric import PayoffMetric

MOST_CHANGED = 12


@dataclass(frozen=True)
class Method:
    game: Game
    provenance: Provenance
    metric: PayoffMetric
    games: int
    command: str
    training: str
    played: dict[str, list[int]]
    left_out: dict[str, str]
    bots: dict[str, str]
    decisions: dict[str, str]
    assumed_seconds_per_turn: float | None

    @classmethod
    def of(cls, evidence: Evidence, changes: Mapping[Any, int], command: str) -> "Method":
        game, learner = evidence.game, evidence.players.learner
        keys = evidence.skill._showings if evidence.skill else {}
        names = [*evidence.provenance.policies, *evidence.players.results]
        names += [learner.name] if learner else []
        names += [name for part, *both in keys for name in both[part == DECISION :]]
        names += [each.name for match, _ in evidence.lineups.values() for each in match.policies]
        training = ""
        if isinstance(learner, NetworkPolicy):
            training = (
                f"The bot that learnt your game trained for {learner._decisions:,} decisions."
            )
        meanings = {in_words(kind): decision_meaning(game, kind) for kind in game.decisions}
        return cls(
            game,
            evidence.provenance,
            evidence.metric,
            evidence.tally.games,
            command,
            training,
            _games_played(evidence, changes),
            evidence.left_out,
            {f"{plain_bot_name(game, n)}: {bot_name(n)}": bot_meaning(game, n) for n in names},
            {kind: meaning for kind, meaning in meanings.items() if meaning},
            None if evidence.measured_seconds_per_turn else rules_of(game).seconds_per_turn,
        )

    @property
    def players(self) -> list[str]:
        return list(dict.fromkeys(map(bot_name, self.provenance.policies)))

    @property
    def deck(self) -> str:
        size = deck_size(self.game)
        return f"The deck has {size}." if size else ""

    @property
    def changed(self) -> list[str]:
        values, keys = self.game.settings.flat(), list(changed_settings(self.game))
        words = [setting_words(self.game, key, values[key]) for key in keys[:MOST_CHANGED]]
        return [*words, f"{len(keys) - MOST_CHANGED:,} more"] if keys[MOST_CHANGED:] else words

    @property
    def footing(self) -> list[str]:
        """The deck, and what is unusual about the games and their intervals."""
        found = self.provenance
        level = ""
        if found.confidence != DEFAULT_CONFIDENCE:
            level = f"Each range is a {interval_title(found.confidence)}."
        draws = found.on_draws if found.draws else ""
        return list(filter(None, [self.deck, found.position, draws, level]))

    @property
    def grounds(self) -> list[tuple[str, str, str]]:
        """Each setting that was changed, ruling and assumption: its kind, value and meaning."""
        game, values, found = self.game, self.game.settings.flat(), []
        changed = list(changed_settings(game))[:MOST_CHANGED]
        for key, field in setting_fields(game).items():
            if kind := setting_info(field).basis or ("changed" if key in changed else ""):
                words = capitalise(setting_words(game, key, values[key], short=False))
                meaning = "" if setting_info(field).means else setting_meaning(game, key)
                found.append((kind.capitalize(), words, meaning))
        for name in self.provenance.assumed_policies:
            found.append(("Assumption", f"The error rates and other numbers of {name}", ""))
        if seconds := self.assumed_seconds_per_turn:
            found.append(("Assumption", f"{seconds:g} seconds a turn", ""))
        return found


def _games_played(evidence: Evidence, changes: Mapping[Any, int]) -> dict[str, list[int]]:
    parts: dict[str, Any] = {
        "The course of a game": [evidence.course],
        "The effect of each card": [evidence.impact],
        "The options, without the games that were split off": [evidence.judge],
        "Each pairing of bots, in every seat": evidence.skill._showings.values()
        if evidence.skill
        else [],
        "Each mixed table": [tally for _, tally in evidence.lineups.values()],
    }
    played = {
        "Turn order, length and endings, for each number of players": [
            t.games for t in evidence.tallies.values()
        ],
        **{part: [each.games for each in own if each] for part, own in parts.items()},
        "Each other ruling, assumption or player (fewer for cards and pairings)": list(
            changes.values()
        ),
    }
    return {part: sorted({min(games), max(games)}) for part, games in played.items() if any(games)}
