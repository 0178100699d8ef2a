"""One table: its games one after another, their logs, and what its people may ask for."""

import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from gameworks.engine.game import has_secrets
from gameworks.files.errors import InputError
from gameworks.files.terminal import print_stderr
from gameworks.interactive.bots import Bots
from gameworks.interactive.server.setup import Setup
from gameworks.interactive.session import Hint, InteractiveSession, fault_text
from gameworks.runs.playtests.entries import Entry, Note, Rename, Seat, Undo
from gameworks.runs.playtests.log import PlaytestLog

MAX_NAME, MAX_NOTE = 30, 2000
MAX_REMARKS = 1000
"""Notes and changes of name in one game."""
SEED_BITS = 53
"""Too many to try them all against one's own cards, and few enough for any reader of JSON."""

ProposalKind = Literal["undo", "new game"]


class RefusedError(Exception):
    """A request that changes nothing. Its message is shown to the person."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(eq=False)
class Device:
    """What one link opens: one seat, or all the people's seats if it is passed round."""

    token: str
    seats: Sequence[int]
    seat: int | None = None
    """The one that it shows. None while it is being passed on, and shows no table."""
    hint: tuple[str, Hint] | None = None
    """The step at which it was asked for, and the bot's answer."""
    first_shown: tuple[str, float] = ("", 0)
    """The last step at which it showed a question, and since when."""

    def note_shown(self, step: str) -> None:
        if self.first_shown[0] != step:
            self.first_shown = step, time.monotonic()


@dataclass
class Proposal:
    kind: ProposalKind
    device: Device
    agreed: set[Device] = field(default_factory=set)


class Table:
    """Its caller makes one call at a time. A change is on the drive before anybody sees it."""

    log: PlaytestLog
    session: InteractiveSession

    def __init__(
        self, setup: Setup, devices: Sequence[Device], on_new_log: Callable[[Path], None]
    ) -> None:
        self.devices, self._setup, self._on_new_log = devices, setup, on_new_log
        self.proposal: Proposal | None = None

    def start(self, bots: Bots, seed: int | None = None, names: Sequence[str] = ()) -> None:
        people = self._setup.people
        seed = secrets.randbits(SEED_BITS) if seed is None else seed
        session = InteractiveSession(bots, people, seed)
        deal = session.deal()
        seats = []
        for seat, policy in enumerate(bots.policies):
            usual = f"Player {seat}" if seat in people else f"Bot {seat}"
            name = names[seat] if names else usual
            seats.append(Seat(name=name, is_person=seat in people, policy=policy.name))
        log = PlaytestLog.create(self._setup.folder, bots.game, seed, seats)
        log.append(deal)
        self._on_new_log(log.path)
        self._open(log, session)
        self._announce_ending()

    def resume(self, bots: Bots, log: PlaytestLog) -> None:
        session = InteractiveSession(bots, log.people, log.header.seed)
        session.restore(log.moves, log.path)
        self._open(log, session)

    @property
    def asked(self) -> int | None:
        return None if self.session.is_over else self.session.state.seat

    def step(self, device: Device) -> str:
        """Names what the device's page answers, so that an answer counts once.

        It counts only the device's own moves: how often others had a choice may be a secret.
        """
        own = sum(move.seat in device.seats for move in self.log.moves)
        return f"{self.log.path.stem}.{self.log.undos}.{own}"

    def can_undo(self, device: Device) -> bool:
        """Not once the game is over, since its seed is then shown."""
        has_moved = self.session.before_last_move_of(device.seats) is not None
        return has_moved and not self.session.is_over

    def pick(self, device: Device, step: str, actions: Sequence[int]) -> None:
        self._require_question(device, step)
        shown_step, since = device.first_shown
        seconds = round(time.monotonic() - since, 2) if shown_step == step else None
        try:
            move = self.session.choose(actions)
        except InputError as error:
            raise RefusedError(422, str(error)) from None
        hinted = device.hint is not None and device.hint[0] == step
        try:
            self._write(move.model_copy(update={"seconds": seconds, "hinted": hinted}))
        except RefusedError:
            self.session.restore(self.log.moves)
            raise
        self.proposal = None
        self._show_open_seats()
        self._announce_ending()

    def give_hint(self, device: Device, step: str) -> None:
        self._require_question(device, step)
        if not (device.hint and device.hint[0] == step):
            try:
                device.hint = step, self.session.hint()
            except Exception as error:  # its text has the seed, so it is not sent
                print_stderr(f"The bot gave no hint. {fault_text(error)}")
                message = "The bot failed to give a hint. The server's terminal says why."
                raise RefusedError(500, message) from None

    def propose(self, device: Device, step: str, kind: ProposalKind) -> None:
        """Asks for it, or agrees if another has asked. It is done when all agree."""
        self._require_step(device, step)
        if self.proposal and self.proposal.kind != kind:
            raise RefusedError(409, "Another request is still open. Answer that one first.")
        if not self.proposal and kind == "undo" and not self.can_undo(device):
            raise RefusedError(409, "You have no move that can be taken back.")
        self.proposal = self.proposal or Proposal(kind, device)
        self.agree(device, step)

    def agree(self, device: Device, step: str) -> None:
        self._require_step(device, step)
        if not (proposal := self.proposal):
            raise RefusedError(409, "That request is no longer open.")
        proposal.agreed.add(device)
        if len(proposal.agreed) == len(self.devices):
            self.proposal = None
            if proposal.kind == "undo":
                self._undo(proposal.device)
            else:
                self._next_game()

    def decline(self, device: Device, step: str) -> None:
        self._require_step(device, step)
        self.proposal = None

    def hand_over(self, device: Device, step: str) -> None:
        """Hides the table, so that the device can be passed on."""
        self._require_step(device, step)
        if self.asked in device.seats and self.asked != device.seat:
            device.seat = None

    def take_over(self, device: Device, step: str) -> None:
        self._require_step(device, step)
        if device.seat is None:
            device.seat = self.asked

    def add_note(self, device: Device, text: str) -> None:
        if len(text) > MAX_NOTE:
            raise RefusedError(422, f"A note may have {MAX_NOTE:,} characters. Shorten it.")
        note = Note(seat=self._speaker(device), text=text.strip())
        last = self.log.flags[-1] if self.log.flags else None
        is_repeat = last and (last.note.seat, last.note.text) == (note.seat, note.text)
        if not (last and is_repeat and last.moves[-1] is self.log.moves[-1]):
            self._remark(note)

    def rename(self, device: Device, name: str) -> None:
        name = " ".join(name.split())
        if not (0 < len(name) <= MAX_NAME):
            raise RefusedError(422, f"Give a name of 1 to {MAX_NAME} characters.")
        if name != self.log.names[seat := self._speaker(device)]:
            if name in self.log.names:
                raise RefusedError(422, "Another seat has that name. Choose a different one.")
            self._remark(Rename(seat=seat, name=name))

    def _open(self, log: PlaytestLog, session: InteractiveSession) -> None:
        self.log, self.session, self._remarks = log, session, 0
        for device in self.devices:
            device.seat = None
        self._show_open_seats()

    def _show_open_seats(self) -> None:
        """A shared device follows the question by itself, unless a seat has secrets to hide."""
        for device in self.devices:
            if len(device.seats) == 1:
                device.seat = device.seats[0]
            elif self.asked is None:
                device.seat = device.seats[0] if device.seat is None else device.seat
            elif not has_secrets(self.session.game):
                device.seat = self.asked

    def _undo(self, device: Device) -> None:
        kept = self.session.before_last_move_of(device.seats)
        assert kept
        self._write(Undo(seat=self._speaker(device), moves_kept=kept))
        self.session.restore(self.log.moves)
        self._show_open_seats()

    def _next_game(self) -> None:
        try:
            self.start(self._setup.bots_for_next_game(), names=self.log.names)
        except Exception as error:
            print_stderr(message := f"The next game did not start. {fault_text(error)}")
            raise RefusedError(500, message) from None

    def _speaker(self, device: Device) -> int:
        if device.seat is None:
            raise RefusedError(409, "The table is hidden. Show it first.")
        return device.seat

    def _require_step(self, device: Device, step: str) -> None:
        if step != self.step(device):
            raise RefusedError(409, "The game has moved on since then, so that did not count.")

    def _require_question(self, device: Device, step: str) -> None:
        self._require_step(device, step)
        if self.asked is None:
            raise RefusedError(409, "This game is over.")
        if self.asked != device.seat:
            raise RefusedError(409, "It is not your move.")

    def _remark(self, entry: Entry) -> None:
        if self._remarks >= MAX_REMARKS:
            raise RefusedError(429, f"A game keeps {MAX_REMARKS:,} notes. Start a new one.")
        self._write(entry)
        self._remarks += 1

    def _write(self, entry: Entry) -> None:
        try:
            self.log.append(entry)
        except OSError as error:
            cause = error.strerror or error
            print_stderr(f"Cannot write {self.log.path}: {cause}.")
            message = f"That did not count: the server cannot write the game's log ({cause})."
            raise RefusedError(500, message) from None

    def _announce_ending(self) -> None:
        last = self.log.moves[-1]
        if last.is_last:
            print_stderr(f"{self.log.path}: {last.result.ending if last.result else last.fault}")
