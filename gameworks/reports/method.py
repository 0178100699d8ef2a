"""What a report played, and what it rests on."""

from dataclasses import dataclass

from gameworks.analysis.skill.result import DECISION
from gameworks.engine.deck_size import deck_size
from gameworks.engine.game import Game, changed_settings, rules_of, setting_fields
from gameworks.engine.interval_options import DEFAULT_CONFIDENCE
from gameworks.engine.narration import capitalise
from gameworks.kit.settings import setting_info
from gameworks.reports.evidence import Evidence
from gameworks.reports.language import (
    bot_meaning,
    bot_name,
    decision_meaning,
    in_words,
    setting_meaning,
    setting_words,
)
from gameworks.reports.topics.strength import in_a_sentence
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
    strength: str
    played: dict[str, list[int]]
    left_out: dict[str, str]
    bots: dict[str, str]
    decisions: dict[str, str]
    assumed_seconds_per_turn: float | None

    @classmethod
    def of(cls, evidence: Evidence, command: str) -> "Method":
        game, keys = evidence.game, evidence.skill._showings
        names = [*evidence.provenance.policies, *evidence.strength]
        names += [evidence.cast.retrainer.bot.name] if evidence.cast.retrainer else []
        names += [name for part, *both in keys for name in both[part == DECISION :]]
        names += [name for _, showings in evidence.lineups.values() for name in showings]
        meanings = {in_words(kind): decision_meaning(game, kind) for kind in game.decisions}
        return cls(
            game,
            evidence.provenance,
            evidence.metric,
            evidence.sizes.games,
            command,
            in_a_sentence(evidence),
            _games_played(evidence),
            evidence.left_out,
            {bot_name(name): bot_meaning(game, name) for name in names},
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
        return words + [f"{len(keys) - MOST_CHANGED:,} more"] * (len(keys) > MOST_CHANGED)

    @property
    def footing(self) -> list[str]:
        """The deck, and what is unusual about the games and their intervals."""
        found = self.provenance
        level = ""
        if found.confidence != DEFAULT_CONFIDENCE:
            level = f"Brackets hold {interval_title(found.confidence)}s."
        draws = found.on_draws if found.draws else ""
        return list(filter(None, [self.deck, found.position, draws, level]))

    @property
    def grounds(self) -> list[tuple[str, str, str]]:
        """Each setting that was changed, ruling and assumption: its kind, value and meaning."""
        game, values, found = self.game, self.game.settings.flat(), []
        changed = list(changed_settings(game))[:MOST_CHANGED]
        for key, field in setting_fields(game).items():
            if kind := setting_info(field).basis or "changed" * (key in changed):
                words = capitalise(setting_words(game, key, values[key], short=False))
                meaning = "" if setting_info(field).means else setting_meaning(game, key)
                found.append((kind.capitalize(), words, meaning))
        for name in self.provenance.assumed_policies:
            found.append(("Assumption", f"The error rates and other numbers of {name}", ""))
        if seconds := self.assumed_seconds_per_turn:
            found.append(("Assumption", f"{seconds:g} seconds a turn", ""))
        return found


def _games_played(evidence: Evidence) -> dict[str, list[int]]:
    played = {
        "Seats, length and endings, for each number of players": [
            tally.games for tally in evidence.tallies.values()
        ],
        "The course of a game": [evidence.course.games],
        f"The effect of each {evidence.impact._kind.noun}": [evidence.impact.games],
        "The price of each card": [evidence.priced_games] * len(evidence.worths),
        "Each pairing of bots, in every seat": [
            showing.games for showing in evidence.skill._showings.values()
        ],
        "Each mixed table, in every order": [
            showing.games for _, table in evidence.lineups.values() for showing in table.values()
        ],
        "Each changed ruling, assumption or bot (fewer for cards and pairings)": list(
            evidence.changes.values()
        ),
    }
    return {part: sorted({min(games), max(games)}) for part, games in played.items() if any(games)}
