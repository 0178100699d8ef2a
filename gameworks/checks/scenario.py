"""`gw.scenario`: one game in plain Python, set up and played by hand."""

import copy
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

from gameworks.engine.driver import key_game
from gameworks.engine.game import Game, as_game, blank_state_of, layout_of, rules_of
from gameworks.files.errors import IllegalActionError, InputError, unknown
from gameworks.kit.bits import Bits
from gameworks.kit.names import NONE, SEAT, NamesType
from gameworks.kit.piles.pile import BATCH_SHIFT, put_in, take_out
from gameworks.kit.primitives import copy_record, read_only, signed
from gameworks.kit.records import Field
from gameworks.kit.state import OUTCOMES, TRUNCATED, count_step, end
from gameworks.kit.streams import Rng, branch
from gameworks.runs.arguments import chosen_seed


class LoadedRng(Rng):
    """Gives the rolls that it was told to, and then the seed's own."""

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


class Scenario:
    """Made by `gw.scenario`. Each field of the state is an attribute, in words where it has some.

    Its methods return the scenario, so that steps can be chained.
    """

    game: Game
    state: Any
    """The state itself, as the rules see it."""

    def __init__(self, game: Game, seed: int, rolls: Sequence[float], stop_at_forced: bool) -> None:
        slot = layout_of(game).slot()
        copy_record(slot.state, blank_state_of(game))  # type: ignore[attr-defined]
        key_game(slot, branch(branch(0, signed(seed) - 1), 0))
        vars(self).update(game=game, _stop_at_forced=stop_at_forced)
        self._hold(slot.state)  # type: ignore[attr-defined]
        self.roll(*rolls).call(rules_of(game).setup)  # type: ignore[arg-type]

    def _hold(self, state: Any) -> None:
        dice = LoadedRng(state._memory, state._offset + state._fields["chance"].offset)
        vars(state)["chance"] = dice
        vars(self)["state"] = state
        self.roll()

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin._hold(copy.copy(self.state))
        return twin

    def set(self, **fields: Any) -> Self:
        """Change fields. An array takes a list for its first entries, or a dict by index or name.

        A pile takes a list of cards, from the bottom to the top.
        """
        for name, value in fields.items():
            field = self._field(name)
            if field.code and not field.shape:
                setattr(self.state, name, _number(field, value))
            else:
                _write(field, getattr(self.state, name), value, field.axes, len(field.shape))
        return self

    def roll(self, *rolls: float, sides: int | None = None) -> Self:
        """Fix the next draws from `state.chance`.

        A whole number is the face of a die, from 1, for `below(n)`; with `sides`, only where n is
        that. A float is what `random()` gives.
        """
        vars(self.state.chance).update(rolls=list(rolls), sides=sides)
        return self

    def choose(self, *actions: str | int) -> Self:
        """Take these actions in turn, each for the seat that is then asked."""
        for action in actions:
            legal, names = self.legal, self.game.actions
            name = names[names[action] if isinstance(action, str) else action]
            if name not in legal:
                now = (
                    "the game is over"
                    if self.state.over
                    else f"{self._situation} {', '.join(legal)}"
                )
                raise IllegalActionError(f"{name} cannot be chosen: {now}.")
            self._take(names[name])
        return self._settled()

    def call(self, rule: Callable[..., Any], *arguments: Any) -> Self:
        """Run one of the rules' own functions, as `rule(state, *arguments)`."""
        if hasattr(waiting := rule(self.state, *arguments), "close"):
            waiting.close()
            raise InputError("An `async def` cannot be called here. Reach it by `choose`.")
        return self

    @property
    def asked(self) -> tuple[int, str] | None:
        """The seat that is asked, and the kind of decision; None once the game is over."""
        state = self._settled().state
        return None if state.over else (state.seat, self.game.decisions[state.decision])

    @property
    def legal(self) -> list[str]:
        """The names of the actions that are open to that seat."""
        return [self.game.actions[action] for action in self._settled()._allowed()]

    @property
    def outcome(self) -> str | None:
        """As in `run.table`; None until the game is over."""
        return OUTCOMES[self.state.ledger.outcome] if self._settled().state.over else None

    @property
    def winners(self) -> list[int]:
        won = self._settled().state.ledger.winners
        return [seat for seat in range(self.game.players) if won >> seat & 1]

    def seen_by(self, seat: int) -> Any:
        """The observation that this seat would get."""
        layout = layout_of(self.game)
        observation = layout.observation()
        layout.look(self.state, seat, observation)
        return observation

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "state":
            raise AttributeError(name)
        try:
            field = self._field(name)
        except InputError as error:
            raise AttributeError(str(error)) from None
        axes = (*field.axes, *[None] * len(field.shape))[: len(field.shape)]
        return _in_words(field, getattr(self.state, name), axes, self.game.players)

    def __setattr__(self, name: str, value: Any) -> None:
        self.set(**{name: value})

    def __repr__(self) -> str:
        state = self.state
        now = "over" if state.over else f"seat {state.seat}: {self.game.decisions[state.decision]}"
        return f"<scenario of {self.game.name}, turn {state.turn}, {now}>"

    @property
    def _situation(self) -> str:
        return f"at {self.game.decisions[self.state.decision]!r}, seat {self.state.seat} may choose"

    def _field(self, name: str) -> Field:
        fields: dict[str, Field] = self.state._fields
        if name not in fields:
            raise unknown("field", name, (known for known in fields if known[0] != "_"))
        return fields[name]

    def _allowed(self) -> list[int]:
        allowed, legal = layout_of(self.game).legal(), rules_of(self.game).legal
        if legal and not self.state.over:
            legal(read_only(self.state), allowed)
        return list(allowed)

    def _take(self, action: int) -> None:
        count_step(self.state.ledger)
        self.call(rules_of(self.game).apply, action)  # type: ignore[arg-type]
        if not self.state.over and self.state.ledger.steps >= self.game.settings.max_steps:
            end(self.state, TRUNCATED)

    def _settled(self) -> Self:
        while not self._stop_at_forced and len(allowed := self._allowed()) == 1:
            self._take(allowed[0])
        return self


def scenario(
    game: Any,
    seed: int = 0,
    *,
    rolls: Sequence[float] = (),
    stop_at_forced: bool = False,
    **fields: Any,
) -> Scenario:
    """Game 0 of a seed at its first decision, with these fields changed, for a test to play on.

    `rolls` fixes the draws of the set-up, as `roll` does. A decision with one legal action is
    taken for you, as in a real game, unless `stop_at_forced` is set.
    """
    return Scenario(as_game(game), chosen_seed(seed), rolls, stop_at_forced).set(**fields)


def _number(field: Field, value: Any) -> Any:
    if isinstance(value, str) and isinstance(field.meaning, NamesType):
        return field.meaning[value]
    if isinstance(value, str):
        raise InputError(f"{field.name} holds numbers, not {value!r}.")
    return NONE if value is None else value


def _write(field: Field, part: Any, value: Any, axes: Sequence[Any], depth: int) -> None:
    if depth:
        for index, item in value.items() if isinstance(value, Mapping) else enumerate(value):
            place = axes[0][index] if isinstance(index, str) else index
            if depth == 1 and field.code:
                part[place] = _number(field, item)
            else:
                _write(field, part[place], item, axes[1:], depth - 1)
    elif field.role == "pile":
        while len(part):
            take_out(part, len(part) - 1)
        for card in value:
            put_in(part, _number(field, card) | 1 << BATCH_SHIFT)
    elif isinstance(part, Bits):
        part.clear()
        for member in value:
            part.add(_number(field, member))
    else:
        for name, item in value.items():
            setattr(part, name, item)


def _in_words(field: Field, value: Any, axes: Sequence[Any], players: int) -> Any:
    if axes:
        count = players if axes[0] == SEAT else len(value)
        items = [_in_words(field, value[place], axes[1:], players) for place in range(count)]
        return dict(zip(axes[0], items, strict=True)) if isinstance(axes[0], NamesType) else items
    names = None if field.as_bits else field.meaning

    def word(number: Any) -> Any:
        if names and number == NONE:
            return None
        return names[number] if isinstance(names, NamesType) and number >= 0 else number

    if field.role == "pile":
        return list(map(word, value))
    return (
        set(map(word, value)) if isinstance(value, Bits) else word(value) if field.code else value
    )
