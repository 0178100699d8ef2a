"""A policy with constraints: cards that it must not take, and cards that it must take first."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Any

from gameworks.compiler.entry_points import EntryPoint
from gameworks.engine.driver import Seating
from gameworks.engine.game import Game, layout_of, rules_of
from gameworks.engine.seating import SeatedPolicy, seating_of
from gameworks.engine.state_layout import nothing_hidden
from gameworks.engine.user_code.fingerprint import Fingerprint, users_fingerprint
from gameworks.files.errors import InputError
from gameworks.kit.names import NONE
from gameworks.kit.primitives import copy_record
from gameworks.kit.records import size_of
from gameworks.policies.base import Policy
from gameworks.policies.constraints.card_taking import card_taking_of
from gameworks.policies.constraints.features import LEAD, Feature, features_of
from gameworks.policies.constraints.kernel import (
    ConstraintRecord,
    CopiesTaken,
    PriorityRuleRecord,
    constrained_decide_function,
)
from gameworks.policies.constraints.menus import Workspace
from gameworks.policies.determinization import pausing_seating
from gameworks.policies.network.policy import NetworkPolicy

UNBOUNDED = 1 << 62


@dataclass(frozen=True)
class PriorityRule:
    """Take this card, up to `max_copies` copies, while `feature` is below `bound` or above it."""

    card: str
    max_copies: int = 0
    feature: str = ""
    below: bool = False
    bound: int = 0


@dataclass(frozen=True)
class CardConstraints:
    banned: tuple[str, ...] = ()
    priority_rules: tuple[PriorityRule, ...] = ()
    """The first rule that applies is followed."""
    only_listed: bool = False
    apart: tuple[str, ...] = ()
    """Two cards that are never on offer together: one of them is then withheld at random."""


class ConstraintCompiler:
    """A policy seated once at one game, to be given any number of constraints."""

    def __init__(self, game: Game, base: Policy) -> None:
        self.game, self.base, self.takes = game, base, card_taking_of(game)
        self._card_indices = {card: index for index, card in enumerate(self.takes.titles)}
        self._seated: dict[bool, tuple[Sequence[SeatedPolicy], EntryPoint]] = {}
        self._waiting: dict[bool, Seating] = {}

    def __reduce__(self) -> Any:
        return ConstraintCompiler, (self.game, self.base)

    @cached_property
    def features(self) -> dict[str, Feature]:
        return features_of(self.game)

    def constrained(
        self, constraints: CardConstraints | None = None, name: str = ""
    ) -> "ConstrainedPolicy":
        return ConstrainedPolicy(self, constraints or CardConstraints(), name or self.base.name)

    def players(
        self, constraints: CardConstraints, name: str, compiled: bool
    ) -> Sequence[SeatedPolicy]:
        if compiled not in self._seated:
            layout, resample = layout_of(self.game), rules_of(self.game).resample or nothing_hidden
            function = constrained_decide_function(layout, max(len(self.game.actions), 1), resample)
            entry = EntryPoint(function, layout.slot, compiled, "a constrained policy")
            self._seated[compiled] = self.base._seat(self.game, compiled), entry
        base, entry = self._seated[compiled]
        if constraints == CardConstraints():
            return base
        record = self._make_record(constraints, base)
        # A plan is a list for a person to follow, so it applies only where a card is on offer.
        looks_ahead = self._can_be_forced and not constraints.only_listed
        if looks_ahead:
            record.menus.advance = layout_of(self.game).advance(compiled)
            record.menus.seating = self._waiting_seating(compiled)
        player = SeatedPolicy(
            name,
            entry,
            record,
            composite=True,
            workspace_bytes=max(size_of(Workspace), *(each.workspace_bytes for each in base)),
            memory_bytes=size_of(CopiesTaken),
        )
        can_take = (self.takes.card_of != NONE).any(axis=1) | looks_ahead
        return [
            player if is_constrained else own
            for is_constrained, own in zip(can_take, base, strict=True)
        ]

    @cached_property
    def _can_be_forced(self) -> bool:
        """Whether some decision may offer a card and nothing else."""
        kinds = zip(self.game.decisions._picks, self.takes.card_of, strict=True)
        return any(
            (cards != NONE).any() and not (picks and picks.optional) for picks, cards in kinds
        )

    def _waiting_seating(self, compiled: bool) -> Seating:
        if compiled not in self._waiting:
            self._waiting[compiled] = pausing_seating(self.game, compiled)
        return self._waiting[compiled]

    def _make_record(
        self, constraints: CardConstraints, base: Sequence[SeatedPolicy]
    ) -> ConstraintRecord:
        seating, in_python = seating_of([base])
        if in_python:
            raise InputError(
                f"{in_python[0].name} runs in Python, and only a compiled policy can be told "
                "which cards to take. Use learned, or make it compile."
            )
        record, indices = ConstraintRecord(), self._card_indices
        record.menus.card_of = self.takes.card_of
        record.menus.actions = len(self.game.actions)
        record.priority_rules, record.only_listed = (
            len(constraints.priority_rules),
            constraints.only_listed,
        )
        record.has_features = any(rule.feature for rule in constraints.priority_rules)
        for side in range(2):
            record.apart[side] = indices[constraints.apart[side]] if constraints.apart else NONE
        for card in constraints.banned:
            record.banned[indices[card]] = True
        for index, rule in enumerate(constraints.priority_rules):
            self._write(rule, record.rules[index])
        for decision in range(len(base)):
            copy_record(record.base[decision], seating.deciders[0][decision])
        return record

    def _write(self, rule: PriorityRule, record: PriorityRuleRecord) -> None:
        record.card, record.max_copies = self._card_indices[rule.card], rule.max_copies
        if not rule.feature:
            return
        feature = self.features[rule.feature]
        record.bits = feature.bits
        record.low = -UNBOUNDED if rule.below else rule.bound + 1
        record.high = rule.bound - 1 if rule.below else UNBOUNDED
        if feature.name == LEAD:
            record.lead = -1 if rules_of(self.game).low_score_leads else 1
        for seat, first_bit in enumerate(feature.first_bits):
            record.first_bits[seat] = first_bit


class ConstrainedPolicy(Policy):
    def __init__(
        self, constrainer: ConstraintCompiler, constraints: CardConstraints, name: str
    ) -> None:
        self._constrainer, self._constraints, self.name = constrainer, constraints, name
        self._playouts = constrainer.base._playouts
        self._in_variants = constrainer.base._in_variants and NetworkPolicy._in_variants

    def _seat(self, game: Game, compiled: bool) -> Sequence[SeatedPolicy]:
        constrainer = (
            self._constrainer
            if game is self._constrainer.game
            else ConstraintCompiler(game, self._constrainer.base)
        )
        return constrainer.players(self._constraints, self.name, compiled)

    def _fingerprint(self, game: Game) -> Fingerprint:
        base = self._constrainer.base._fingerprint(game)
        return users_fingerprint(astuple(self._constraints), self._constrainer.takes.ways, base)

    @property
    def _parts(self) -> list[Policy]:
        return [self._constrainer.base]

    def _files(self) -> dict[str, bytes]:
        return self._constrainer.base._files()
