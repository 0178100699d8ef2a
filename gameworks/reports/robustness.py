"""Which findings hold when a ruling, an assumption or the players are changed."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from gameworks.analysis.balancing.edits import other_choices
from gameworks.analysis.bots.retrainer import Retrainer
from gameworks.analysis.cards import forks
from gameworks.analysis.findings.figures import Payoff
from gameworks.analysis.findings.groups import Groups
from gameworks.analysis.findings.names import changes_in_words, plain_bot_name
from gameworks.analysis.shared.plans import effort, playouts, tally_of
from gameworks.analysis.shared.rotation import Rotation
from gameworks.analysis.shared.variants import Variants, spelled_out
from gameworks.engine.draws import DEFAULT_DRAWS, MIN_DRAWS, Draws
from gameworks.engine.game import Game, changed_settings, components_of, rules_of, setting_fields
from gameworks.engine.match import Match
from gameworks.engine.narration import capitalise
from gameworks.files.errors import InputError
from gameworks.kit.settings import setting_info
from gameworks.reports.players import Players
from gameworks.runs.experiment import alone
from gameworks.runs.pool import Pool
from gameworks.stats.draws import EstimateWithDraws
from gameworks.stats.intervals import NO_DATA, Estimate, z_score
from gameworks.stats.tally import Tally
from gameworks.stats.verdicts import UNDECIDED

RULING, ASSUMPTION, DRAWS, BOTS = "ruling", "assumption", "draws", "bots"
HOLDS, WEAKER, FLIPS, UNTESTED = "holds", "weaker", "flips", "untested"
FEWER = 4  # Effects of cards and of skill are large beside those of seats, and cost more.
GAMES_FOR_A_DRAW = 100
MORE_TRAINING = 3  # than for one variant, as one bot learns them all


@dataclass(frozen=True)
class Change:
    """The game with one thing changed."""

    kind: str
    label: str
    """As it is typed."""
    words: str
    match: Match
    meaning: str = ""
    is_strongest: bool = False


class ChangedGame:
    """A changed game, which is played as far as the claims need."""

    def __init__(self, change: Change, games: int, pool: Pool) -> None:
        self.change, self.match, self.games, self.pool = change, change.match, games, pool
        # Other tables that are played for this change have the same draws as it has.
        self.options = replace(self.match.options, draws=self.match.draws)
        self.fewer_games = max(games // FEWER, 1)

    @cached_property
    def tally(self) -> Tally:
        return tally_of(self.pool, self.match, self.games)

    def effect_of(self, card: str) -> Estimate:
        names = [component.name for component in components_of(self.match.game)]
        if card not in names or any(map(playouts, self.match.policies)):
            return NO_DATA
        chances = self._chances * (np.array(names) == card)
        found = forks.fork(self.pool, self.match, self.fewer_games, chances, 1)
        return forks.for_the_table(found[names.index(card)], self.tally).effect()

    @cached_property
    def _chances(self) -> Any:
        return forks.usual_chances(self.pool, self.match, self.fewer_games)

    def edge(self, policy: Any, others: Any) -> Estimate:
        if playouts(policy) or playouts(others):
            return NO_DATA
        game = self.match.game
        seats = {0: alone(game.players, policy, others)}
        rotation = Rotation(game, seats, self.match.seed, self.options)
        games = max(self.fewer_games // game.players, 1)
        return rotation.run(self.pool, games)[0].edge()


@dataclass(frozen=True)
class Claim:
    """A finding, put as a figure that lies between two bounds."""

    text: str
    figure: str
    """What is measured."""
    measure: Callable[[ChangedGame], Estimate]
    shown: Callable[[float], Any]
    """One of the figure's values, as a fact for a sentence."""
    bounds: tuple[float, float]
    size: float = 0
    """If the finding is of an effect, how large that was."""

    @classmethod
    def on_a_group(
        cls, groups: Groups, again: Callable[[ChangedGame], Groups | None], name: str = ""
    ) -> "Claim":
        """That one of them, by default the furthest from even, is favoured or handicapped."""
        name, metric, even = name or groups.furthest, groups.metric, groups.even
        is_favoured = groups.edges[name].value > 0

        def edge(trial: ChangedGame) -> Estimate:
            found = again(trial)
            if not found or name not in found.edges or found.tally.is_cut_off:
                return NO_DATA
            is_alike = found.tally.is_contest == groups.tally.is_contest
            return found.standings[name].edge if is_alike else NO_DATA

        return cls(
            capitalise(f"{name} has {'an advantage' if is_favoured else 'a disadvantage'}"),
            f"the {'mean score' if metric.scoring else 'share of the wins'} for {name}",
            edge,
            lambda value: Payoff(even + value if metric.scoring else max(even + value, 0), metric),
            metric.beyond(is_favoured),
            groups.standings[name].edge.value,
        )

    def verdict(self, found: Estimate, widening: float = 1) -> str:
        """Among many changes some would seem to matter by chance, so the interval is widened."""
        if math.isnan(found.value):
            return UNTESTED
        (least, most), value = self.bounds, found.value
        low, high = (value + widening * (end - value) for end in found[1:])
        if high < least or low > most:
            return FLIPS
        if self.size and value / self.size <= 0.5:
            return WEAKER if max(low / self.size, high / self.size) < 1 else UNDECIDED
        return HOLDS if least <= found.low and found.high <= most else UNDECIDED


@dataclass(frozen=True)
class ClaimOutcome:
    claim: Claim
    change: Change
    estimate: Estimate
    verdict: str


def changes_to(
    match: Match, players: Players, bots: Sequence[Any], pool: Pool
) -> tuple[list[Change], dict[str, str]]:
    """The changes that can be played and, for each of the others, why it cannot."""
    game, changes, refused = match.game, [], {}
    variants = Variants(game, match.policies, match.seed, match.options, adapting=False)
    for kind, values in _other_readings(game):
        words, meaning = changes_in_words(game, values)
        try:
            changed = variants.match(variants.by_key(values))
        except InputError as error:
            refused[words] = str(error).partition(" Did you mean")[0]
            continue
        if changed.game.players != game.players:
            refused[words] = "Each number of players has findings of its own."
            continue
        kind = BOTS if changed.game.settings == game.settings else kind
        changes.append(Change(kind, spelled_out(values), words, changed, meaning))
    others = [each.match.game for each in changes if each.kind != BOTS]
    if others and (own := players.own_retrainer):
        (bot,) = Retrainer(game, own.bot, MORE_TRAINING * own.further).trained_on([others], pool)
        changes = [
            each
            if each.kind == BOTS
            else replace(each, match=match.variant(each.match.game, [bot] * game.players))
            for each in changes
        ]
    strongest = players.retrainer.bot if players.retrainer else None
    for bot in filter(None, [strongest, *bots]):
        words, table = f"{plain_bot_name(game, bot.name)} in every seat", [bot] * game.players
        changes.append(
            Change(BOTS, bot.name, words, match.variant(policies=table), "", bot is strongest)
        )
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
    words = f"{count:,} plausible sets of people"
    meaning = "From their calibration if they have one, and otherwise from assumed ranges."
    options = replace(match.options, draws=draws)
    drawn = Match(match.game, match.policies, match.seed, options=options)
    return Change(DRAWS, f"draws={count}", words, drawn, meaning)


def put_to_the_test(
    claims: Sequence[Claim], games: Mapping[Change, int], pool: Pool
) -> Iterator[ClaimOutcome]:
    pool.progress.expect(sum(count * effort([change.match]) for change, count in games.items()))
    for change, count in games.items():
        trial, confidence = ChangedGame(change, count, pool), change.match.options.confidence
        widening = z_score(len(games), confidence=confidence) / z_score(confidence=confidence)
        for claim in claims:
            found = claim.measure(trial)
            verdict = claim.verdict(found, 1 if isinstance(found, EstimateWithDraws) else widening)
            yield ClaimOutcome(claim, change, found, verdict)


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
