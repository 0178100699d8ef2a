"""All that one device is sent. It is made from that seat's observation and story alone."""

from dataclasses import dataclass, fields
from functools import cache, cached_property
from json import dumps

from jinja2 import Template
from markupsafe import Markup

from gameworks.engine.game import has_secrets
from gameworks.interactive.hints import hint_text
from gameworks.interactive.server.table import MAX_NAME, MAX_NOTE, Device, Table
from gameworks.interactive.session import InteractiveSession, fault_text
from gameworks.view.html import escaping_environment, table_html, with_seats
from gameworks.view.table import table_of

STORY_LINES = 60


@dataclass(frozen=True)
class Screen:
    step: str
    title: str
    name: str
    is_asked: bool
    can_undo: bool
    hint: tuple[int, ...]
    status: Markup
    table: Markup

    @cached_property
    def as_json(self) -> str:
        return dumps({field.name: getattr(self, field.name) for field in fields(self)})


def screen_of(table: Table, device: Device) -> Screen:
    session, names, seat = table.session, table.log.names, device.seat
    step, is_asked = table.step(device), seat is not None and seat == table.asked
    hint = device.hint[1] if is_asked and device.hint and device.hint[0] == step else {}
    html, fault = Markup(), session.fault
    if seat is not None and not session.moves[0].fault:
        try:
            html = _table_html(session, seat, is_asked, names)
        except Exception as error:  # the rules' `observe` and `Drawing` run here
            fault = fault or fault_text(error)
    proposal = table.proposal
    status = _template("status.html").render(
        is_hidden=seat is None,
        is_asked=is_asked,
        asked=next((names[each] for each in device.seats if each == table.asked), None),
        waiting=_waiting_text(table, device),
        can_pass_on=table.asked in device.seats and not is_asked,
        hint=hint and with_seats(hint_text(session, hint), names),
        proposal=proposal and proposal.kind,
        proposer=proposal and names[proposal.device.seats[0]],
        has_agreed=proposal and device in proposal.agreed,
        fault=fault,
        seed=session.seed if session.is_over else None,
    )
    return Screen(
        step=step,
        title=session.game.title,
        name="" if seat is None else names[seat],
        is_asked=is_asked,
        can_undo=table.can_undo(device) and seat is not None and not proposal,
        hint=next(iter(hint), ()),
        status=Markup(status.strip()),
        table=html,
    )


def _waiting_text(table: Table, device: Device) -> str:
    """That a person is asked can show what they hold. Whose turn it is, everybody knows."""
    session, names = table.session, table.log.names
    if not has_secrets(session.game):
        return "" if table.asked is None else f"Waiting for {names[table.asked]}."
    whose = session.whose_turn
    if whose is None or whose in device.seats or whose not in session.people:
        return "Waiting for the others."
    return f"It is {names[whose]}'s turn."


def _table_html(session: InteractiveSession, seat: int, is_asked: bool, names: list[str]) -> Markup:
    legal = session.legal if is_asked else ()
    view = table_of(session.game, session.state, seat, legal, names, session.whose_turn)
    fresh = len(session.news(seat))
    return table_html(view, session.stories[seat][-max(fresh, STORY_LINES) :], fresh)


def page_of(screen: Screen, token: str) -> str:
    template = _template("page.html")
    return template.render(screen=screen, token=token, max_name=MAX_NAME, max_note=MAX_NOTE)


@cache
def _template(name: str) -> Template:
    return escaping_environment("gameworks.interactive.server").get_template(name)
