"""`gw.scenario`: one game in plain Python, set up and played by hand."""

import copy
from collections.abc import Callable, Sequence
from functools import partial
from numbers import Integral
from typing import Any, Self

from gameworks.checks.field_values import checked_faces, is_below, read_field, write_field
from gameworks.engine.driver import seed_game
from gameworks.engine.expansion.dice import dice_in
from gameworks.engine.expansion.roles import with_role
from gameworks.engine.game import Game, as_game, blank_state_of, layout_of, rules_of, start_of
from gameworks.engine.several import several_question
from gameworks.engine.start import write_state_values
from gameworks.files.errors import IllegalActionError, InputError
from gameworks.kit.bags.bag import Bag
from gameworks.kit.names import NamesType
from gameworks.kit.primitives import copy_record, read_only, signed
from gameworks.kit.records import Field
from gameworks.kit.state import OUTCOMES, TRUNCATED, count_step, end
from gameworks.kit.streams import Rng, derive_key
from gameworks.runs.arguments import seed_or_random
from gameworks.runs.positions.position import Position, position_of


class ScriptedRng(Rng):
    """Gives the rolls that were fixed, and after them the seed's own."""

    def below(self, n: int) -> int:
        rolls, sides = vars(self)["rolls"], vars(self)["sides"]
        if not (rolls and isinstance(rolls[0], int) and sides in (None, n)):
            return super().below(n)
        if not 1 <= rolls[0] <= n:
            raise InputError(f"The next draw is from 1 to {n}, so it cannot be {rolls[0]}.")
        face: int = rolls.pop(0)
        return face - 1

    def random(self) -> float:
        rolls = vars(self)["rolls"]
        return rolls.pop(0) if rolls and isinstance(rolls[0], float) else super().random()

    def face(self, field: Field, dice: Any, rng: Rng) -> int:
        """Stands in for the `_next_face` of declared dice."""
        rolls, sides = vars(self)["rolls"], vars(self)["sides"]
        is_fixed = rolls and not isinstance(rolls[0], float) and sides in (None, len(dice._sides))
        if not is_fixed or rng._address != self._address:  # a redeal has its own
            return int(type(dice)._next_face(dice, rng))
        return checked_faces(field, [rolls.pop(0)])[0]

    def resource(self, resources: Any, bag: Any, rng: Rng) -> int:
        """Stands in for the `_random_resource` of a bag."""
        rolls = vars(self)["rolls"]
        if not (rolls and rolls[0] in list(resources)):
            return int(type(bag)._random_resource(bag, rng))
        if resources[rolls[0]] not in bag:
            raise InputError(f"No {rolls[0]} can be stolen from {bag}. Give it some first.")
        return int(resources[rolls.pop(0)])

    def scripted_bags(self, resources: Any, bags: Any) -> Any:
        """An array becomes a tuple, since it would make a bag anew whenever it is indexed."""
        if not isinstance(bags, Bag):
            return tuple(self.scripted_bags(resources, each) for each in bags)
        vars(bags)["_random_resource"] = partial(self.resource, resources, bags)
        return bags


class Scenario:
    """Made by `gw.scenario`. Each field of the state is an attribute, in words where it has some.

    Its methods return the scenario, so that steps can be chained. A subclass can add the steps
    of one game.
    """

    game: Game
    state: Any
    """The state itself, as the rules see it."""

    def __init__(
        self,
        game: Any,
        seed: int = 0,
        *,
        rolls: Sequence[float | str] = (),
        stop_at_forced: bool = False,
    ) -> None:
        game = as_game(game)
        slot: Any = layout_of(game).slot()
        start = start_of(game)
        copy_record(slot.state, blank_state_of(game))
        if start:
            write_state_values(slot.state, start.state)
        seed_game(slot, derive_key(derive_key(0, signed(seed_or_random(seed)) - 1), 0))
        vars(self).update(game=game, _stop_at_forced=stop_at_forced)
        self._use_state(slot.state, [], None)
        self.roll(*rolls)
        if not start:
            self.call(rules_of(game).setup)  # type: ignore[arg-type]

    def _position(self) -> Position:
        """Rolls that were fixed and not used yet are dropped: a position has fresh dice."""
        if self._after_forced_moves().state.over or not rules_of(self.game).legal:
            raise InputError(
                "This scenario stands at no decision, so there is nothing to play on from. "
                "Stop it earlier; in a game with no decisions, use run.position."
            )
        return position_of(self.game, self.state, "a game that was set up by hand")

    def _use_state(self, state: Any, rolls: Sequence[float | str], sides: int | None) -> None:
        dice = ScriptedRng(state._memory, state._offset + state._fields["chance"].offset)
        vars(dice).update(rolls=list(rolls), sides=sides)
        vars(state)["chance"] = dice
        for field, _, each in dice_in(state):
            vars(each)["_next_face"] = partial(dice.face, field, each)
            if field.shape:  # an array would make each seat's dice anew whenever it is indexed
                earlier = vars(state)[field.name] if each.owner else ()
                vars(state)[field.name] = (*earlier, each)
        for field in with_role(type(state), "bag"):
            vars(state)[field.name] = dice.scripted_bags(field.meaning, getattr(state, field.name))
        vars(self)["state"] = state

    def __copy__(self) -> Self:
        duplicate = object.__new__(type(self))
        vars(duplicate).update(vars(self))
        dice = vars(self.state.chance)
        duplicate._use_state(copy.copy(self.state), dice["rolls"], dice["sides"])
        return duplicate

    def set(self, **fields: Any) -> Self:
        """Change fields. An array takes a list for its first entries, or a dict by index or name.

        A pile takes a list of cards, from the bottom to the top, and dice take a list of faces.
        """
        for name, value in fields.items():
            write_field(self.state, name, value)
        return self

    def roll(self, *rolls: float | str, sides: int | None = None) -> Self:
        """Fix the next draws from `state.chance`.

        A whole number is the face of a die, from 1, for `below(n)`; with `sides`, only where n is
        that. A float is what `random()` gives. For `Dice`, give the face itself, or its name.
        The name of a resource is what `steal` takes.
        """
        fields = with_role(type(self.state), "dice")
        declared = [face for f in fields for face in (*f.nested._sides, *(f.meaning or ()))]  # type: ignore[attr-defined]
        declared += [name for f in with_role(type(self.state), "bag") for name in f.meaning or ()]
        for roll in rolls:
            is_face = type(roll) is int and 1 <= roll <= (sides or roll)
            is_face |= type(roll) in (int, str) and roll in declared
            if not (is_face or (isinstance(roll, float) and 0 <= roll < 1)):
                faces = f"from 1 to {sides}" if sides else "from 1"
                if names := [face for face in declared if isinstance(face, str)]:
                    faces = f"such as {names[0]!r}"
                raise InputError(
                    f"Cannot roll {roll!r}. Give the face of a die, {faces}, or a fraction below 1."
                )
        vars(self.state.chance).update(rolls=list(rolls), sides=sides)
        return self

    def choose(self, *actions: str | int | list[Any]) -> Self:
        """Take these actions in turn, each for the seat that is then asked.

        A list of names or numbers is the whole answer to a pick of several.
        """
        for action in actions:
            if isinstance(action, list):
                self._pick_several(action)
                continue
            legal, names = self.legal, self.game.actions
            if not (isinstance(action, str) or is_below(action, len(names))):
                raise InputError(
                    f"{action!r} is no action. Give a name, or a number below {len(names)}."
                )
            name = names[names[action] if isinstance(action, str) else action]
            if name not in legal:
                now = (
                    "the game is over"
                    if self.state.over
                    else f"{self._situation} {', '.join(legal)}"
                )
                raise IllegalActionError(f"{name} cannot be chosen: {now}.")
            self._take(names[name])
        return self._after_forced_moves()

    def call(self, rule: Callable[..., Any], *arguments: Any) -> Self:
        """Run one of the rules' own functions, as `rule(state, *arguments)`."""
        if hasattr(result := rule(self.state, *arguments), "close"):
            result.close()
            raise InputError("An `async def` cannot be called here. Reach it by `choose`.")
        return self

    @property
    def asked(self) -> tuple[int, str] | None:
        """The seat that is asked, and the kind of decision; None once the game is over."""
        state = self._after_forced_moves().state
        return None if state.over else (state.seat, self.game.decisions[state.decision])

    @property
    def legal(self) -> list[str]:
        """The names of the actions that are open to that seat."""
        return [self.game.actions[action] for action in self._after_forced_moves()._allowed()]

    @property
    def outcome(self) -> str | None:
        """As in `run.table`; None until the game is over."""
        return (
            OUTCOMES[self.state.ledger.outcome] if self._after_forced_moves().state.over else None
        )

    @property
    def winners(self) -> list[int]:
        won = self._after_forced_moves().state.ledger.winners
        return [seat for seat in range(self.game.players) if won >> seat & 1]

    def seen_by(self, seat: int) -> Any:
        """The observation that this seat would get."""
        if not is_below(seat, self.game.players):
            raise InputError(f"There is no seat {seat!r}. Give 0 to {self.game.players - 1}.")
        layout = layout_of(self.game)
        observation = layout.observation()
        layout.fill_observation(self.state, seat, observation)
        return observation

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "state":
            raise AttributeError(name)
        try:
            return read_field(self.state, name)
        except InputError as error:
            raise AttributeError(str(error)) from None

    def __setattr__(self, name: str, value: Any) -> None:
        self.set(**{name: value})

    def __repr__(self) -> str:
        state = self.state
        now = "over" if state.over else f"seat {state.seat}: {self.game.decisions[state.decision]}"
        return f"<scenario of {self.game.name}, turn {state.turn}, {now}>"

    @property
    def _situation(self) -> str:
        return f"at {self.game.decisions[self.state.decision]!r}, seat {self.state.seat} may choose"

    def _allowed(self) -> list[int]:
        allowed, legal = layout_of(self.game).legal(), rules_of(self.game).legal
        if legal and not self.state.over:
            legal(read_only(self.state), allowed)
        return list(allowed)

    def _pick_several(self, things: list[Any]) -> None:
        if not (asked := several_question(self.game, self._after_forced_moves().state)):
            now = "the game is over" if self.state.over else f"{self._situation} one action"
            raise InputError(f"{things} is no action. A list answers a pick of several, but {now}.")
        has_names = isinstance(asked.kind, NamesType)
        picks = [
            asked.kind[each] if has_names and isinstance(each, str) else each for each in things
        ]
        if not (all(isinstance(pick, Integral) for pick in picks) and asked.allows(picks)):
            options = [asked.kind[pick] if has_names else pick for pick in asked.options]
            raise IllegalActionError(
                f"{things} cannot be chosen: {self._situation} {asked.at_least} to "
                f"{asked.at_most} of {options}."
            )
        for action in asked.actions(picks)[len(asked.taken) :]:
            self._take(action)

    def _take(self, action: int) -> None:
        count_step(self.state.ledger)
        self.call(rules_of(self.game).apply, action)  # type: ignore[arg-type]
        if not self.state.over and self.state.ledger.steps >= self.game.settings.max_steps:
            end(self.state, TRUNCATED)

    def _after_forced_moves(self) -> Self:
        while not self._stop_at_forced and len(allowed := self._allowed()) == 1:
            self._take(allowed[0])
        return self


def scenario(
    game: Any,
    seed: int = 0,
    *,
    rolls: Sequence[float | str] = (),
    stop_at_forced: bool = False,
    **fields: Any,
) -> Scenario:
    """Game 0 of a seed at its first decision, with these fields changed, for a test to play on.

    A position starts it there instead, and a scenario goes wherever a position does.
    `rolls` fixes the draws of the set-up, as `roll` does. A decision with one legal action is
    taken for you, as in a real game, unless `stop_at_forced` is set.
    """
    return Scenario(game, seed, rolls=rolls, stop_at_forced=stop_at_forced).set(**fields)
