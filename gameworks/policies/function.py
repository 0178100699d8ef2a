"""A policy that is one function: a game's own bot, or a user's."""

import inspect
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from types import FunctionType
from typing import Any, get_args, overload

from gameworks.compiler.references import is_built_in
from gameworks.engine.draws import Draws, Uncertainty
from gameworks.engine.game import Game, rules_of
from gameworks.engine.seating import Mode, SeatedPolicy, seat_function
from gameworks.engine.user_code.fingerprint import Fingerprint, users_fingerprint
from gameworks.engine.user_code.pitfall_finder import refuse_pitfalls
from gameworks.files.errors import CompileError, InputError, unknown
from gameworks.kit.contract import Bot
from gameworks.kit.records import Record
from gameworks.kit.settings import Options, setting_info
from gameworks.policies.base import Policy, chosen_values, policy_spec, with_values

Function = Callable[..., Any]


class FunctionPolicy(Policy):
    def __init__(
        self,
        bot: Bot,
        mode: Mode | None,
        base_name: str,
        values: Mapping[str, Any] | None = None,
        findable: bool = False,
    ) -> None:
        self._bot, self._mode, self._base_name, self._findable = bot, mode, base_name, findable
        self._values = dict(values or {})
        self.name = policy_spec(base_name, self._values)
        self._recipe = self.name if findable else None
        try:
            self._parameters = (bot.parameters or Options).read(self._values, "parameter")
        except InputError as error:
            raise InputError(f"Policy {base_name}: {error}") from None
        self._uncertainty: Uncertainty | None = self._parameters._uncertainty(self._values)
        self._failed_to_compile: set[str] = set()

    def __call__(self, *arguments: Any) -> Any:
        return self._bot.choose(*arguments)

    @property
    def py_func(self) -> Function:
        """Lets another compiled policy call this one."""
        return self._bot.choose

    def _record(self, game: Game, drawn: Options | None = None) -> Record | None:
        parameters = drawn or self._parameters
        if self._bot.prepare:
            return self._bot.prepare(parameters, game.settings)
        return parameters.record() if self._bot.parameters else None

    def _drawn_records(self, game: Game, draws: Draws) -> list[Any]:
        if not (self._uncertainty and draws.covers(self._uncertainty)):
            return []
        return [self._record(game, each) for each in self._uncertainty.drawn(draws.count)]

    def _seat(self, game: Game, compiled: bool) -> Sequence[SeatedPolicy]:
        def seat(mode: Mode) -> Sequence[SeatedPolicy]:
            record = self._record(game)
            player = seat_function(game, self.name, self._bot.choose, mode, record, compiled)
            return [replace(player, drawn=partial(self._drawn_records, game))] * len(game.decisions)

        refuse_pitfalls([self._bot.choose, self._bot.prepare], rules_of(game))
        if game.name in self._failed_to_compile:
            return seat("python")
        try:
            return seat(self._mode or "compiled")
        except CompileError as error:
            if self._mode:
                raise CompileError(
                    f'{error}\nPlain Python mode will run it: gw.policy(..., mode="python"), '
                    "or FILE.py:NAME:mode=python on the command line."
                ) from error.__cause__
            print(f"{error}\nPlain Python mode will run it, more slowly.", file=sys.stderr)
            self._failed_to_compile.add(game.name)
            return seat("python")

    def _fingerprint(self, game: Game) -> Fingerprint:
        choose, prepare = self._bot.choose, self._bot.prepare
        if not is_built_in(choose) or (prepare and not is_built_in(prepare)):
            return users_fingerprint(choose, self._record(game))
        names = (
            k for k, bot in rules_of(game).bots.items() if getattr(bot, "choose", bot) is choose
        )
        return users_fingerprint(next(names, choose.__name__), chosen_values(self._parameters))

    def _uncertainties(self) -> list[Uncertainty]:
        return [self._uncertainty] if self._uncertainty else []

    def _parameter_names(self) -> list[str]:
        return list(self._parameters.flat())

    def _assumed_policies(self) -> set[str]:
        bases = {setting_info(field).basis for _, field in self._parameters.leaves()}
        return {self._base_name} if "assumption" in bases else set()

    def _with(self, values: Mapping[str, Any]) -> Policy:
        changed = {**self._values, **values}
        return FunctionPolicy(self._bot, self._mode, self._base_name, changed, self._findable)


@overload
def policy(function: str, mode: Mode | None = None, **parameters: Any) -> str: ...
@overload
def policy(
    function: Function, mode: Mode | None = None, name: str | None = None, **parameters: Any
) -> Policy: ...
@overload
def policy(
    *, mode: Mode | None = None, name: str | None = None, **parameters: Any
) -> Callable[[Function], Policy]: ...
def policy(
    function: Any = None, mode: Mode | None = None, name: str | None = None, **parameters: Any
) -> Any:
    """Make a policy of `function(observation, legal, rng)`. It also works as a decorator.

    `mode` is "compiled", "python", or "batch" for a function over arrays of games. With no mode
    the function is compiled if it can be, and runs as plain Python, with a notice, if not.
    Other keywords set its parameters, or those of a policy that is named: `policy("hold", at=25)`.
    """
    mode = checked_mode(mode)
    if function is None:
        return lambda decorated: policy(decorated, mode, name, **parameters)
    if isinstance(function, str | os.PathLike):
        if name:
            raise InputError(f"{function} has a name already. Leave name= out.")
        return with_values(os.fspath(function), parameters | ({"mode": mode} if mode else {}))
    if isinstance(function, Policy) and parameters and not (mode or name):
        for key in parameters.keys() - {*function._parameter_names()}:
            raise unknown("parameter", key, function._parameter_names())
        return function._with(parameters)
    function = getattr(function, "py_func", function)
    name = name or getattr(function, "__name__", type(function).__name__)
    bot = as_bot(function, name)
    if not isinstance(function, FunctionType) and mode != "batch":
        if mode == "compiled":
            raise CompileError(f"{name} is not a plain function. Plain Python mode will run it.")
        mode = "python"
    return FunctionPolicy(bot, mode, name, parameters)


def checked_mode(mode: Any) -> Mode | None:
    if mode is not None and mode not in get_args(Mode):
        raise unknown("mode", mode, get_args(Mode))
    checked: Mode | None = mode
    return checked


def as_bot(function: Any, name: str) -> Bot:
    """A fourth argument that is annotated with `Options` gives the policy parameters."""
    if isinstance(function, Bot):
        return function
    if not callable(function):
        raise InputError(f"A policy is a name or a function, not {function!r}.")
    signature = inspect.signature(function)
    parameters = None
    if len(signature.parameters) == 4:
        hint = list(signature.parameters.values())[3].annotation
        hint = function.__globals__.get(hint) if isinstance(hint, str) else hint
        parameters = hint if isinstance(hint, type) and issubclass(hint, Options) else None
    try:
        signature.bind(*range(4 if parameters else 3))
    except TypeError:
        raise InputError(
            f"The policy {name} must take three arguments: (observation, legal, rng)."
        ) from None
    return Bot(function, parameters)
