"""The names, parameters, results, columns and flags of the package, as plain data.

At a release, `python -m tests.public_surface > tests/public_surface/VERSION.json` records those
that its docs show. Never edit a record: list a deliberate break in `test_public_surface.py`.
"""

import inspect
import os
from unittest import mock

import typer

import gameworks as gw
from gameworks import kit
from gameworks.adapters import pettingzoo
from gameworks.cli.main import build_app

MADE_BY_FUNCTIONS = gw.Game, gw.Run
PLAIN = type(None), bool, int, float, str, tuple


def surface():
    """For each name, its parameters if it is called, and otherwise None."""
    return dict(sorted([*_modules(), *_results(), *_commands()], key=lambda item: item[0]))


def _modules():
    for module, names in ((gw, gw.__all__), (kit, kit.__all__), (pettingzoo, ["env"])):
        for name in names:
            where, value = f"{module.__name__}.{name}", getattr(module, name)
            yield where, None if value in MADE_BY_FUNCTIONS else _parameters(value)
            if inspect.isclass(value) and issubclass(value, Exception):
                yield from ((f"{where} is a {base.__name__}", None) for base in value.__mro__[1:])
            elif inspect.isclass(value):
                yield from _attributes(where, value)


def _results():
    with mock.patch.dict(os.environ, NUMBA_DISABLE_JIT="1"):
        results = _one_of_each_result()
    for where, result in results.items():
        yield from _attributes(where, result)
        if hasattr(result, "to_dict"):
            yield from ((f"{where}.to_dict()[{key}]", None) for key in result.to_dict())
        if hasattr(result, "table"):
            yield from ((f"{where}.table[{column}]", None) for column in result.table)


def _one_of_each_result():
    pig, few = gw.game("pig", 2, {"goal": 4}), {"games": 4, "seed": 1}
    snakes = gw.game("snakes_and_ladders", 2)
    run = gw.simulate(pig, **few, compiled=False)
    return {
        "game()": pig,
        "simulate()": run,
        "simulate().replay()": run.replay(0),
        "Batch()": gw.Batch(pig, 2, seed=1),
        "env()": pettingzoo.env(pig).unwrapped,
        "card_impact()": gw.card_impact(snakes, **few),
        "check()": gw.check(pig, **few),
        "compare()": gw.compare(pig, {"goal": 5}, **few),
        "report()": gw.report(pig, **few),
        "skill()": gw.skill(pig, **few),
        "sweep()": gw.sweep(pig, {"goal": [4, 5]}, **few),
        "tournament()": gw.tournament(pig, ["random", "hold"], **few),
        "tune()": gw.tune(pig, {"goal": [4, 5]}, ["turns<=9"], **few),
    }


def _attributes(where, owner):
    """Without those that come from other libraries' classes."""
    kind = owner if inspect.isclass(owner) else type(owner)
    foreign = [base for base in kind.__mro__ if not base.__module__.startswith("gameworks")]
    declared = getattr(kind, "__dataclass_fields__", None) or getattr(kind, "__annotations__", ())
    for name in {*dir(owner), *declared}:
        is_ours = name in vars(kind) or not any(hasattr(base, name) for base in foreign)
        if is_ours and not name.startswith(("_", "model_")):
            yield f"{where}.{name}", _parameters(inspect.getattr_static(kind, name, None))


def _parameters(value):
    value = getattr(value, "__func__", value)
    has_constructor = inspect.isclass(value) and inspect.isfunction(vars(value).get("__init__"))
    if not (inspect.isfunction(value) or has_constructor):
        return None
    return [
        [each.name, each.kind.name, _default(each.default)]
        for each in inspect.signature(value).parameters.values()
    ]


def _default(value):
    if value is inspect.Parameter.empty:
        return "required"
    return repr(value) if type(value) in PLAIN else "optional"


def _commands():
    root = typer.main.get_command(build_app())
    for name, command in {"": root, **root.commands}.items():
        yield f"$ gameworks {name}".strip(), [*_arguments(command)]


def _arguments(command):
    for each in command.params:
        default = "required" if each.required else _default(each.default)
        if each.param_type_name == "argument":
            yield [each.name, "VAR_POSITIONAL" if each.nargs < 0 else "POSITIONAL_ONLY", default]
        else:
            kind = "SWITCH" if each.is_flag else "REPEATED" if each.multiple else "OPTION"
            yield from ([flag, kind, default] for flag in (*each.opts, *each.secondary_opts))
