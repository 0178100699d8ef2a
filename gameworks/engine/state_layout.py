"""What follows from a game's rules alone, whatever its settings: record types and row columns."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import Any

from gameworks.compiler.call_graph import attributes_read
from gameworks.compiler.entry_points import EntryPoint
from gameworks.compiler.fingerprint import fingerprint
from gameworks.compiler.references import is_built_in
from gameworks.engine import driver
from gameworks.engine.expansion.rules import declared_rules
from gameworks.engine.specialised_loop import SpecialisedLoop
from gameworks.engine.user_code.pitfall_finder import refuse_pitfalls
from gameworks.files.errors import InputError
from gameworks.kit.bits import legal_record
from gameworks.kit.contract import Rules
from gameworks.kit.records import Field, hidden_fields_of, make_record, size_of
from gameworks.kit.state import Observation, State

MAX_ACTIONS = 4096
MAX_STATE_BYTES = 1 << 19


def _observe_nothing_more(state: Any, seat: int, observation: Any) -> None:
    pass


def _allow_nothing(state: Any, legal: Any) -> None:
    pass


def _apply_nothing(state: Any, action: int) -> None:
    pass


def nothing_hidden(state: Any, seat: int, rng: Any) -> None:
    pass


class StateLayout:
    def __init__(self, rules: Rules) -> None:
        _check_declaration(rules)
        self.rules = rules
        self.open_fields = _open_fields(rules)
        self.observation = rules.observation or self.open_fields
        self.fill_observation = driver.observation_function(rules.observe or _observe_nothing_more)
        self.legal = legal_record(len(rules.actions))
        legal = Field("legal", record=self.legal)
        self.slot = make_record(
            "GameSlot", driver.GameSlot, [legal, Field("state", record=rules.state)]
        )
        self.slot._player_counts = rules.players
        self._advance_with = partial(
            driver.advance_function,
            rules.state,
            len(rules.decisions),
            None if declared_rules(rules).play and rules.apply else rules.setup,
            rules.legal or _allow_nothing,
            rules.apply or _apply_nothing,
        )
        self._advance = self._advance_with()
        self._python_handoff = driver.python_handoff_function(
            self.fill_observation, self.observation, len(rules.actions)
        )
        self._query = driver.query_function(self.fill_observation, self.observation)
        if rules.legal:
            resample = rules.resample or nothing_hidden
            self._resume = driver.resume_function(rules.state, rules.legal, resample)
        else:
            self._resume = driver.replay_to_turn_function(rules.state, rules.setup)  # type: ignore[arg-type]
        self._entries: dict[tuple[Any, bool], EntryPoint] = {}
        self._specialised: dict[tuple[int, int], SpecialisedLoop] = {}
        self._compiled_from = ""

    @property
    def fields(self) -> list[Field]:
        return list(self.rules.state._fields.values())

    @cached_property
    def secrets(self) -> dict[str, list[slice]]:
        """Where each of the game's own hidden fields lies in the state."""
        slices: dict[str, list[slice]] = {}
        for name, offset, size in hidden_fields_of(self.rules.state):
            if name not in State._fields:
                slices.setdefault(name, []).append(slice(offset, offset + size))
        return slices

    def counters(self, players: int) -> dict[str, int]:
        """Each counter's column, and its offset in the state. Per-seat columns end in the seat."""
        columns: dict[str, int] = {}
        for name, offset, stride in self._counter_fields():
            if stride:
                columns |= {f"{name}_{seat}": offset + stride * seat for seat in range(players)}
            else:
                columns[name] = offset
        return columns

    @property
    def per_seat_counters(self) -> tuple[str, ...]:
        return tuple(name for name, _, stride in self._counter_fields() if stride)

    def _counter_fields(self) -> list[tuple[str, int, int]]:
        """Each counter's name, its offset, and the stride between seats (0 if it is shared)."""
        counters = []
        for field in (field for field in self.fields if field.role == "counter"):
            size = field.size // field.shape[0] if field.exact else field.size
            labels = field.labels or range(size // 4) if field.shape[field.exact :] else [None]
            for index, label in enumerate(labels):
                name = field.name if label is None else f"{field.name}_{label}"
                counters.append((name, field.offset + 4 * index, size * field.exact))
        return counters

    @cached_property
    def traits(self) -> dict[str, Field]:
        return {field.name: field for field in self.fields if field.role == "trait"}

    def columns(self, players: int) -> dict[str, int]:
        """Each number in a game's raw row, and its offset in the state."""
        fields = self.rules.state._fields
        ledger = fields["ledger"]

        def in_ledger(name: str) -> int:
            return ledger.offset + ledger.nested._fields[name].offset

        def by_seat(field: Field) -> dict[str, int]:
            return {f"{field.name}_{seat}": field.offset + 4 * seat for seat in range(players)}

        columns = {
            "outcome": in_ledger("outcome"),
            "turns": fields["turn"].offset,
            "decisions": in_ledger("decisions"),
            "winners": in_ledger("winners"),
            **by_seat(fields["score"]),
        }
        for extra in (self.counters(players), *map(by_seat, self.traits.values())):
            for name in extra.keys() & {*columns, "game", *(f"win_{n}" for n in range(players))}:
                raise InputError(
                    f"{self.rules.name}: rename {name!r}, which every row has already."
                )
            columns |= extra
        return columns

    def view_for(self, policy: Callable[..., Any]) -> tuple[Any, type[Observation]]:
        """`fill_observation` and the observation's type, cut down to the fields that a policy
        reads.
        """
        observe_only = getattr(self.rules, "observe_only", None)
        if observe_only is None:
            return self.fill_observation, self.observation
        named = attributes_read([policy, declared_rules(self.rules).observe])
        fields = [
            f for f in self.observation._fields.values() if f.name in named - {*Observation._fields}
        ]
        observation = make_record("Observation", Observation, fields)
        observation._whole = self.observation  # type: ignore[attr-defined]
        return driver.observation_function(observe_only(named)), observation

    def advance(self, compiled: bool) -> EntryPoint:
        return self._entry(self._advance, compiled, f"the rules of {self.rules.name}")

    def specialised_loop(self, policies: Sequence[EntryPoint]) -> SpecialisedLoop | None:
        """A loop with the policy compiled in. None unless all seats share one compiled policy."""
        general, policy = self.advance(True), policies[0]
        if len({each.address for each in policies}) > 1:
            return None
        function = self._advance_with(policy.function)
        loop = SpecialisedLoop(function, self.slot, general, policy)
        return self._specialised.setdefault((general.address, policy.address), loop)

    def python_handoff(self, compiled: bool) -> EntryPoint:
        return self._entry(self._python_handoff, compiled, f"the observations of {self.rules.name}")

    def query(self, compiled: bool) -> EntryPoint:
        return self._entry(self._query, compiled, "a learned bot")

    def resume(self, compiled: bool) -> EntryPoint:
        return self._entry(self._resume, compiled, f"the positions of {self.rules.name}")

    def refresh(self) -> None:
        """Look for pitfalls, and drop compiled code, if the rules are new or were redefined."""
        own = declared_rules(self.rules)
        if not is_built_in(own.play or own.setup):
            current = fingerprint(self._advance, self._python_handoff, self._resume)
            if current != self._compiled_from:
                playing = own.play, own.setup, own.legal, own.apply, own.prepare
                search_hooks = own.observe, own.resample, own.consistent, own.outlook
                refuse_pitfalls([*playing, *search_hooks], self.rules)
                self._entries = {key: e for key, e in self._entries.items() if not e.compiled}
                self._compiled_from = current

    def _entry(self, function: Callable[[Any], int], compiled: bool, what: str) -> EntryPoint:
        entries, key = self._entries, (function, compiled)
        return entries.get(key) or entries.setdefault(
            key, EntryPoint(function, self.slot, compiled, what)
        )


@cache
def layout_for(rules: Rules) -> StateLayout:
    return StateLayout(rules)


@cache
def job_entry_point(compiled: bool) -> EntryPoint:
    return EntryPoint(driver.run_job, driver.Job, compiled, "the engine")


def _open_fields(rules: Rules) -> type[Observation]:
    fields = [
        field if field.role != "alias" else replace(field, role="")
        for field in rules.state._fields.values()
        if not field.hidden
        and field.name not in Observation._fields
        and field.role not in ("pile", "sealed")
    ]
    return make_record("Observation", Observation, fields)


def _check_declaration(rules: Rules) -> None:
    if len(rules.actions) and not (rules.legal and rules.apply):
        raise InputError(f"{rules.name} has actions, so its Rules need `legal` and `apply`.")
    if rules.legal and not len(rules.actions):
        raise InputError(f"{rules.name} has `legal`, so its Rules need `actions`.")
    for what, size, limit in (
        ("actions", len(rules.actions), MAX_ACTIONS),
        ("kinds of decision", len(rules.decisions), driver.MAX_DECISIONS),
        ("bytes of state", size_of(rules.state), MAX_STATE_BYTES),
        ("bytes of observation", size_of(rules.observation or Observation), MAX_STATE_BYTES),
    ):
        if size > limit:
            raise InputError(f"{rules.name} has {size:,} {what}; the limit is {limit:,}.")
    for text in rules.actions._texts:
        if re.search(r"\{(?!seat\})", text.replace("{{", "")):
            raise InputError(
                f"{rules.name}: an action's text takes only {{seat}} and {{n}}, unlike {text!r}. "
                "For other words, `tell` an event in `apply`."
            )
    link = rules.state._fields.get("settings")
    if link and link.record is not rules.settings.record_type():
        raise InputError(f"{rules.name}: give Rules the class of State.settings, as `settings=`.")
    for field in rules.state._fields.values():
        for name, _, _ in (
            hidden_fields_of(field.nested) if field.role == "link" and not field.hidden else ()
        ):
            raise InputError(
                f"{rules.name}: {field.name}.{name} is Hidden, but a Link is shown whole. "
                f"Make the link Hidden, or keep the secret in the State."
            )
    if ("tables" in rules.state._fields) != bool(rules.prepare):
        raise InputError(f"{rules.name}: `prepare` in Rules and `tables` in State go together.")
