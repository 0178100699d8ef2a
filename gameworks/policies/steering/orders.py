"""A policy under orders: cards that it must leave, and cards that it must take."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Any

from gameworks.compiler.entry_points import Entry
from gameworks.engine.driver import Seating
from gameworks.engine.game import Game, layout_of, rules_of
from gameworks.engine.seating import Player, seating_of
from gameworks.engine.state_layout import nothing_hidden
from gameworks.engine.user_code.fingerprint import Fingerprint, users_fingerprint
from gameworks.files.errors import InputError
from gameworks.kit.names import NONE
from gameworks.kit.records import address_of, bytes_of, size_of
from gameworks.policies.base import Policy
from gameworks.policies.network.policy import NetworkPolicy
from gameworks.policies.steering.menus import WORKSPACE_BYTES, wait
from gameworks.policies.steering.signs import LEAD, Sign, signs_of
from gameworks.policies.steering.steer import Memory, Steering, Step, steer_function
from gameworks.policies.steering.takes import takes_of

UNBOUNDED = 1 << 62


@dataclass(frozen=True)
class Wish:
    """Take this card, up to `most` copies, while `sign` is below `bound` or above it."""

    card: str
    most: int = 0
    sign: str = ""
    below: bool = False
    bound: int = 0


@dataclass(frozen=True)
class Orders:
    banned: tuple[str, ...] = ()
    wishes: tuple[Wish, ...] = ()
    """The first that can be met is met."""
    only_wishes: bool = False
    apart: tuple[str, ...] = ()
    """Two cards that are never on offer together: one of them is then withheld, by lot."""


class Helm:
    """A policy seated once at one game, to be given any number of orders."""

    def __init__(self, game: Game, base: Policy) -> None:
        self.game, self.base, self.takes = game, base, takes_of(game)
        self._places = {card: place for place, card in enumerate(self.takes.titles)}
        self._seated: dict[bool, tuple[Sequence[Player], Entry]] = {}
        self._waiting: dict[bool, tuple[Seating, Entry]] = {}

    def __reduce__(self) -> Any:
        return Helm, (self.game, self.base)

    @cached_property
    def signs(self) -> dict[str, Sign]:
        return signs_of(self.game)

    def under(self, orders: Orders | None = None, name: str = "") -> "Steered":
        return Steered(self, orders or Orders(), name or self.base.name)

    def players(self, orders: Orders, name: str, compiled: bool) -> Sequence[Player]:
        if compiled not in self._seated:
            layout, resample = layout_of(self.game), rules_of(self.game).resample or nothing_hidden
            function = steer_function(layout, max(len(self.game.actions), 1), resample)
            entry = Entry(function, layout.slot, compiled, "a policy under orders")
            self._seated[compiled] = self.base._seat(self.game, compiled), entry
        base, entry = self._seated[compiled]
        if orders == Orders():
            return base
        steering = self._steering(orders, base)
        # A plan is a list for a person to follow, so it speaks only where a card is on offer.
        looks_ahead = self._can_be_forced and not orders.only_wishes
        if looks_ahead:
            steering.menus.advance = layout_of(self.game).advance(compiled).address
            steering.menus.seating = address_of(self._waiting_table(compiled))
        player = Player(
            name,
            entry,
            steering,
            keeps=(self, base),
            workspace_bytes=max(WORKSPACE_BYTES, *(each.workspace_bytes for each in base)),
            memory_bytes=size_of(Memory),
        )
        can_take = (self.takes.card_of != NONE).any(axis=1) | looks_ahead
        return [player if steered else own for steered, own in zip(can_take, base, strict=True)]

    @cached_property
    def _can_be_forced(self) -> bool:
        """Whether some decision may offer a card and nothing else."""
        kinds = zip(self.game.decisions._picks, self.takes.card_of, strict=True)
        return any(
            (cards != NONE).any() and not (picks and picks.optional) for picks, cards in kinds
        )

    def _waiting_table(self, compiled: bool) -> Seating:
        if compiled not in self._waiting:
            entry = Entry(wait, layout_of(self.game).slot, compiled, "a policy under orders")
            lineup = [[Player("", entry)] * len(self.game.decisions)] * self.game.players
            self._waiting[compiled] = seating_of(lineup)[0], entry
        return self._waiting[compiled][0]

    def _steering(self, orders: Orders, base: Sequence[Player]) -> Steering:
        seating, in_python = seating_of([base])
        if in_python:
            raise InputError(
                f"{in_python[0].name} runs in Python, and only a compiled policy can be told "
                "which cards to take. Use learned, or make it compile."
            )
        steering, places = Steering(), self._places
        steering.menus.card_of = self.takes.card_of.ctypes.data
        steering.menus.actions = len(self.game.actions)
        steering.wishes, steering.only_wishes = len(orders.wishes), orders.only_wishes
        steering.has_signs = any(wish.sign for wish in orders.wishes)
        for side in range(2):
            steering.apart[side] = places[orders.apart[side]] if orders.apart else NONE
        for card in orders.banned:
            steering.banned[places[card]] = True
        for place, wish in enumerate(orders.wishes):
            self._write(wish, steering.steps[place])
        for decision in range(len(base)):
            bytes_of(steering.base[decision])[:] = bytes_of(seating.deciders[0][decision])
        return steering

    def _write(self, wish: Wish, step: Step) -> None:
        step.card, step.most = self._places[wish.card], wish.most
        if not wish.sign:
            return
        sign = self.signs[wish.sign]
        step.bits = sign.bits
        step.low = -UNBOUNDED if wish.below else wish.bound + 1
        step.high = wish.bound - 1 if wish.below else UNBOUNDED
        step.lead = (sign.name == LEAD) * (-1 if rules_of(self.game).low_score_leads else 1)
        for seat, first_bit in enumerate(sign.first_bits):
            step.first_bits[seat] = first_bit


class Steered(Policy):
    def __init__(self, helm: Helm, orders: Orders, name: str) -> None:
        self._helm, self._orders, self.name = helm, orders, name
        self._playouts = helm.base._playouts
        self._in_variants = helm.base._in_variants and NetworkPolicy._in_variants

    def _seat(self, game: Game, compiled: bool) -> Sequence[Player]:
        helm = self._helm if game is self._helm.game else Helm(game, self._helm.base)
        return helm.players(self._orders, self.name, compiled)

    def _identity(self, game: Game) -> Fingerprint:
        base = self._helm.base._identity(game)
        return users_fingerprint(astuple(self._orders), self._helm.takes.ways, base)

    @property
    def _parts(self) -> list[Policy]:
        return [self._helm.base]

    def _files(self) -> dict[str, bytes]:
        return self._helm.base._files()
