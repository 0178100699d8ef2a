"""Which findings hold when a ruling, an assumption or the bots are changed, and which flip."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from gameworks.analysis.bots.retrainer import Retrainer
from gameworks.analysis.cards import forks
from gameworks.analysis.shared.plans import effort, playouts, tally_of
from gameworks.analysis.shared.rotation import Rotation, alone
from gameworks.analysis.shared.variants import Variants, spelled_out
from gameworks.engine.draws import DEFAULT_DRAWS, MIN_DRAWS, Draws
from gameworks.engine.game import Game, changed_settings, components_of, rules_of, setting_fields
from gameworks.engine.match import Match
from gameworks.engine.narration import capitalise
from gameworks.files.errors import InputError
from gameworks.kit.settings import choices, setting_info
from gameworks.policies.base import Policy
from gameworks.reports.cast import Cast
from gameworks.reports.language import bot_name, changes_in_words
from gameworks.runs.pool import Pool
from gameworks.stats.intervals import NO_DATA, Estimate
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.tally import Tally

RULING, ASSUMPTION, DRAWS, BOTS = "ruling", "assumption", "draws", "bots"
HOLDS, WEAKER, FLIPS, UNDECIDED, UNTESTED = "holds", "weaker", "flips", "undecided", "untested"
# Effects of cards and of skill are large beside those of seats, and cost more to measure.
FEWER_FORKED = 16
FEWER_DUELS = 4
GAMES_FOR_A_DRAW = 500


@dataclass(frozen=True)
class Change:
    """The game with one thing changed."""

    kind: str
    label: str
    """As it is typed."""
    words: str
    match: Match
    meaning: str = ""
    retrainer: Retrainer | None = None
    """If its bot is the strongest player, or that one's twin."""


class ChangedGame:
    """A changed game, which is played as far as the claims need."""

    def __init__(self, change: Change, games: int, pool: Pool) -> None:
        self.change, self.match, self.games, self.pool = change, change.match, games, pool
        # Other tables that are played for this change have the same draws as it has.
        self.options = replace(self.match.options, draws=self.match.draws)
        self._others: dict[int, Tally] = {}

    @cached_property
    def tally(self) -> Tally:
        return tally_of(self.pool, self.match, self.games)

    @property
    def forked_games(self) -> int:
        """Draws take more, since each needs some games of its own."""
        return max(self.games // (FEWER_DUELS if self.change.kind == DRAWS else FEWER_FORKED), 1)

    @property
    def is_slow(self) -> bool:
        return any(map(playouts, self.match.policies))

    def tally_for(self, players: int) -> Tally | None:
        """Another number of players is tried only with the strongest."""
        if players == self.match.game.players:
            return self.tally
        if self.change.retrainer and players not in self._others:
            game = self.match.game.with_settings({"players": players})
            match = Match(
                game,
                self.change.retrainer.for_games([game], self.pool) * players,
                self.match.seed,
                options=self.options,
            )
            self.pool.progress.total += self.games * effort([match])
            self._others[players] = tally_of(self.pool, match, self.games)
        return self._others.get(players)

    def lander_effect(self, card: str, family_size: int) -> Estimate:
        names = [component.name for component in components_of(self.match.game)]
        if card not in names or self.is_slow:
            return NO_DATA
        chances = self._chances * (np.array(names) == card)
        found = forks.fork_unplanned(self.pool, self.match, self.forked_games, chances, 1)
        return forks.for_the_table(found[names.index(card)], self.tally).effect(family_size)

    @cached_property
    def _chances(self) -> Any:
        return forks.usual_chances(self.pool, self.match, self.games)

    def edge(self, policy: Policy, others: Policy, family_size: int) -> Estimate:
        if playouts(policy) or playouts(others):
            return NO_DATA
        game = self.match.game
        rotation = Rotation(
            game, {0: alone(game.players, policy, others)}, self.match.seed, self.options
        )
        games = max(self.games // (FEWER_DUELS * game.players), 1)
        self.pool.progress.total += games * rotation.effort
        return rotation.run(self.pool, games)[0].edge(family_size)


@dataclass(frozen=True)
class Claim:
    """A finding, put as a figure that lies between two bounds."""

    text: str
    figure: str
    """What is measured, and in what unit."""
    measure: Callable[[ChangedGame, int], Estimate]
    """With its interval widened for so many tests at once."""
    low: float = -np.inf
    high: float = np.inf
    scale: int = 100
    form: str = ".1f"
    """How the figure is shown, once it is scaled."""
    size: float = 0
    """If the finding is of an effect, how large that was."""

    @classmethod
    def by(
        cls,
        metric: PayoffMetric,
        text: str,
        figure: str,
        measure: Callable[[ChangedGame, int], Estimate],
        bounds: tuple[float, float],
        size: float = 0,
    ) -> "Claim":
        """A claim about what the seats play for."""
        figure = f"{figure}, in {metric.unit}"
        return cls(text, figure, measure, *bounds, metric.scale, metric.form(".1f"), size)

    def verdict(self, found: Estimate) -> str:
        if np.isnan(found.value):
            return UNTESTED
        if found.high < self.low or found.low > self.high:
            return FLIPS
        if not (self.size and found.value / self.size <= 0.5):
            return HOLDS if self.low <= found.low and found.high <= self.high else UNDECIDED
        least, most = sorted(end / self.size for end in found[1:])
        return WEAKER if least > 0 and most < 1 else UNDECIDED


@dataclass(frozen=True)
class ClaimOutcome:
    claim: Claim
    change: Change
    estimate: Estimate
    verdict: str


def changes_to(
    match: Match, cast: Cast, strongest: Policy | None, bots: Sequence[Policy], pool: Pool
) -> tuple[list[Change], dict[str, str]]:
    """The changes that can be played and, for each of the others, why it cannot."""
    game, changes, refused = match.game, [], {}
    variants = Variants(game, match.policies, match.seed, match.options, adapting=False)
    for kind, values in _other_readings(game):
        words, meaning = changes_in_words(game, values)
        try:
            changed = variants.match(variants.by_key(values))
        except InputError as error:
            refused[capitalise(words)] = str(error).partition(" Did you mean")[0]
            continue
        if changed.game.players != game.players:
            refused[capitalise(words)] = "Each number of players has findings of its own."
            continue
        kind = BOTS if changed.game.settings == game.settings else kind
        changes.append(Change(kind, spelled_out(values), words, changed, meaning))
    if cast.plays_itself:
        own = [change for change in changes if change.kind != BOTS]
        for change, table in zip(
            own, cast.tables_for([c.match.game for c in own], pool), strict=True
        ):
            changes[changes.index(change)] = replace(
                change, match=match.variant(change.match.game, table)
            )

    def table_of(bot: Policy, words: str = "", retrainer: Retrainer | None = None) -> Change:
        table = match.variant(policies=[bot] * game.players)
        return Change(
            BOTS,
            bot.name,
            words or f"{bot_name(bot.name)} at every seat",
            table,
            retrainer=retrainer,
        )

    if cast.retrainer and strongest:
        retrainer = (
            cast.retrainer if strongest is cast.retrainer.bot else Retrainer(game, strongest)
        )
        changes.append(
            table_of(strongest, f"the strongest player, {bot_name(strongest.name)}", retrainer)
        )
        if cast.plays_itself and (twin := cast.retrainer.second):
            changes.append(table_of(twin.bot, "a second bot, trained from another seed", twin))
    changes += map(table_of, bots)
    seen, distinct = [_essence(match)], []
    for change in sorted(changes, key=lambda change: (RULING, ASSUMPTION, BOTS).index(change.kind)):
        if (essence := _essence(change.match)) not in seen:
            seen.append(essence)
            distinct.append(change)
    return distinct, refused


def drawn_change(match: Match, games: int) -> Change | None:
    """All uncertain parameters drawn, from a calibration or else from the prior."""
    count = match.columns.draws or min(DEFAULT_DRAWS, games // GAMES_FOR_A_DRAW)
    draws = Draws(count, from_prior=True)
    if count < MIN_DRAWS or not draws.among(match.policies):
        return None
    words = f"{count:,} draws of the players' uncertain numbers"
    meaning = "From their calibration if they have one, and otherwise from the assumed prior."
    drawn = Match(
        match.game, match.policies, match.seed, options=replace(match.options, draws=draws)
    )
    return Change(DRAWS, f"draws={count}", words, drawn, meaning)


def put_to_the_test(
    claims: Sequence[Claim], games: Mapping[Change, int], pool: Pool
) -> list[ClaimOutcome]:
    """Each claim's verdicts hold all at once."""
    pool.progress.total += sum(count * effort([change.match]) for change, count in games.items())
    trials = [ChangedGame(change, count, pool) for change, count in games.items()]
    checks = []
    for claim in claims:
        for trial in trials:
            found = claim.measure(trial, len(trials))
            checks.append(ClaimOutcome(claim, trial.change, found, claim.verdict(found)))
    return checks


def other_choices(field: Any, value: Any) -> list[Any]:
    """The other values of a setting that has only a few."""
    options = (False, True) if field.annotation is bool else choices(field)
    return [option for option in options if option != value]


def _other_readings(game: Game) -> Iterator[tuple[str, Mapping[str, Any]]]:
    values = game.settings.flat()
    for key, field in setting_fields(game).items():
        basis = setting_info(field).basis
        others = other_choices(field, values[key]) if basis else []
        if basis and not others and key in changed_settings(game):
            others = [field.default]
        yield from ((basis, {key: other}) for other in others)
    yield from ((ASSUMPTION, alternative) for alternative in rules_of(game).alternatives)


def _essence(match: Match) -> Any:
    identities = {policy: policy._fingerprint(match.game) for policy in set(match.policies)}
    return match.game.settings, [identities[policy] for policy in match.policies]
