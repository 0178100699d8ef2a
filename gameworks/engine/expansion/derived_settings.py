"""The settings that follow from a game's pieces, dice and markets."""

from typing import Any

import pydantic

from gameworks.engine.expansion.dice import dice_settings
from gameworks.engine.expansion.markets import market_settings
from gameworks.engine.expansion.pieces import supply_settings
from gameworks.files.errors import InputError
from gameworks.kit.contract import Rules
from gameworks.kit.records import Record
from gameworks.kit.settings import Settings


def with_derived_settings(rules: Rules) -> type[Settings]:
    base = rules.settings
    added: dict[str, Any] = {}
    derived = *supply_settings(rules.state), *dice_settings(rules), *market_settings(rules.state)
    for field, name, declared in derived:
        if name in base.model_fields or name in added:
            raise InputError(
                f"The setting {name} is in the way of the one that State.{field.name} gives. Use "
                "that one, or give yours another name."
            )
        added[name] = int, declared
    if not added:
        return base

    class WithDerived(base):  # type: ignore[valid-type,misc]
        @classmethod
        def record_type(cls) -> type[Record]:
            """The rules read these from the state's fields, and not from the settings."""
            return base.record_type()

    return pydantic.create_model(base.__name__, __base__=WithDerived, __doc__=base.__doc__, **added)
