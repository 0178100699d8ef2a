"""From what a user writes for a policy to the policy itself."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from types import FunctionType
from typing import Any

from gameworks.engine.game import Game, rules_of
from gameworks.engine.user_code.loading import load_file
from gameworks.files.errors import InputError, unknown
from gameworks.kit.contract import Bot
from gameworks.policies.base import Policy, policy_spec
from gameworks.policies.function import FunctionPolicy, as_bot, checked_mode, policy
from gameworks.policies.mixed import Mix, MixedPolicy
from gameworks.policies.search import SearchPolicy
from gameworks.policies.spec_parsing import parse_spec
from gameworks.policies.uniform import random

REGISTERED = ("learned", "mcts", "plan")
"""Policies that are imported only when named, and made as `Class(game, values, find)`."""

INNER_POLICY_PARAMETER = {"search": "base", "plan": "rest"}
"""For a policy that wraps another: the parameter that names the inner one."""
Locate = Callable[[str], str]
"""Turns a file name from a stored run or study into a path. Other text is returned unchanged.

It refuses code that may not be run, so every file of a policy must pass through it.
"""


def bots(game: Game) -> dict[str, Bot]:
    """The policies that go by a name, apart from search."""
    named = {"random": random, **rules_of(game).bots}
    return {name: as_bot(bot, name) for name, bot in named.items()}


def policies_by_seat(game: Game, given: Any) -> list[Policy]:
    """A policy for each seat, from none (the game's default), one, or one for each."""
    is_list = isinstance(given, list | tuple)
    wanted = list(given) if is_list else [given]
    if len(wanted) not in (1, game.players):
        raise InputError(
            f"{len(wanted)} policies for {game.players} players. "
            "Give one for all seats, or one for each."
        )
    resolved: dict[Any, Policy] = {}
    keys = [item if isinstance(item, str) else id(item) for item in wanted]
    for key, item in zip(keys, wanted, strict=True):
        if key not in resolved:
            resolved[key] = resolve(game, item)
    return [resolved[key] for key in keys] * (game.players // len(wanted))


def resolve(game: Game, given: Any, locate: Locate = str) -> Policy:
    """The policy that `given` stands for, to play this game."""
    found = find_policy(game, given, locate)
    found._check_fit(game)
    return found


def find_policy(game: Game, given: Any, locate: Locate = str) -> Policy:
    if given is None:
        given = rules_of(game).default_policy
    if isinstance(given, Policy):
        return given
    if isinstance(given, Mapping) and set(given) == {"base", "by_decision"}:
        given = Mix(**given)
    if isinstance(given, Mix):
        others = {
            game.decisions[game.decisions[kind]]: resolve(game, other, locate)
            for kind, other in given.by_decision.items()
        }
        base = resolve(game, given.base, locate)
        return MixedPolicy(base, others) if others else base
    given = os.fspath(given) if isinstance(given, os.PathLike) else given
    if not isinstance(given, str):
        made: Policy = policy(given)
        return made
    file, name, typed = parse_spec(given)
    values = {key: locate(value) for key, value in typed.items()}
    if file.lower().endswith(".bot"):
        return _from_bot_file(game, file, locate(file), values)
    if file:
        return _from_file(game, locate(file), name, values)
    return _by_name(game, name, values, locate)


def possible_files(recipe: Any) -> Iterator[str]:
    """A recipe's own files and its parameters' values, any of which may name a file."""
    if isinstance(recipe, Mapping):
        for part in recipe.values():
            yield from possible_files(part)
    elif isinstance(recipe, str):
        with suppress(InputError):
            file, name, values = parse_spec(recipe)
            yield from filter(None, (file, *values.values()))
            if not file and name in INNER_POLICY_PARAMETER:
                yield from possible_files(values.get(INNER_POLICY_PARAMETER[name]))


def _by_name(game: Game, name: str, values: dict[str, str], locate: Locate) -> Policy:
    known = bots(game)
    name = next(
        (key for key in (*known, "search", *REGISTERED) if key.lower() == name.lower()), name
    )
    if name in known:
        mode = checked_mode(values.pop("mode", None))
        return FunctionPolicy(known[name], mode, name, values, findable=True)
    if name in REGISTERED:
        made: Policy = registered(name)(game, values, lambda other: resolve(game, other, locate))
        return made
    if name != "search":
        raise unknown("policy", name, [*known, "search", *REGISTERED])
    if values.get("base", "").lower().startswith("search"):
        raise InputError("search cannot be its own base. Raise its budget instead.")
    return SearchPolicy(
        values, lambda other: resolve(game, other, locate), rules_of(game).default_policy
    )


def registered(name: str) -> Any:
    """The class of a policy in `REGISTERED`."""
    if name == "learned":
        from gameworks.learning.learned_policy import LearnedPolicy  # see the import rules

        return LearnedPolicy
    if name == "mcts":
        from gameworks.policies.mcts import MctsPolicy

        return MctsPolicy
    from gameworks.policies.constraints.plan import PlanPolicy

    return PlanPolicy


def _from_bot_file(game: Game, typed: str, file: str, values: dict[str, str]) -> Policy:
    from gameworks.policies.network.policy import NetworkPolicy, fallback_policy
    from gameworks.policies.network.weights import Checkpoint

    others = fallback_policy(game, typed, values, lambda other: resolve(game, other))
    return NetworkPolicy(typed, Checkpoint.read(file), others, values)


def _from_file(game: Game, file: str, name: str, values: dict[str, str]) -> Policy:
    module = load_file(file)
    offered = [
        key
        for key, value in vars(module).items()
        if isinstance(value, Policy | Mix | Bot)
        or (isinstance(value, FunctionType) and value.__module__ == module.__name__)
    ]
    if not name:
        raise InputError(f"Name the policy too, as {file}:NAME. It has: {', '.join(offered)}.")
    if not hasattr(module, name):
        raise unknown(f"policy in {file}:", name, offered)
    found, base_name = getattr(module, name), f"{file}:{name}"
    mode = checked_mode(values.pop("mode", None))
    if isinstance(found, Bot):
        return FunctionPolicy(found, mode, base_name, values, findable=True)
    loaded = resolve(game, found)
    if isinstance(loaded, FunctionPolicy) and not isinstance(found, str):
        return FunctionPolicy(loaded._bot, mode or loaded._mode, base_name, values, findable=True)
    for key in values.keys() - {*loaded._parameter_names()}:
        raise unknown("parameter", key, loaded._parameter_names())
    loaded = loaded._with(values)
    loaded.name = policy_spec(base_name, values)
    vars(loaded)["_recipe"] = loaded.name  # a network's `_recipe` property overrides this
    return loaded
