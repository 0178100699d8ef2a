"""The lines of a `.playtest` file: a header, and then an entry for each thing that happened."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from gameworks.engine.start import Start
from gameworks.runs.saved_game import SavedGame

FORMAT_VERSION = 1
SUFFIX = ".playtest"

Count = Annotated[int, Field(ge=0)]


class Data(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Timed(Data):
    time: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC))


class Seat(Data):
    name: str
    is_person: bool
    policy: str
    """In a person's seat it gives the hints, and takes the decisions that are no free choices."""


class Header(Timed):
    format_version: int = FORMAT_VERSION
    gameworks: str
    game: SavedGame
    start: Start | None = None
    seed: Count
    seats: list[Seat]


class Pick(Data):
    """A decision with more than one option."""

    turn: Count
    seat: Count
    decision: str
    action: str
    option_count: Count
    options: list[str] | None = None
    """Only a person's pick lists them."""


class Result(Data):
    ending: str
    winners: list[Count]


class Move(Timed):
    """A person's answer to one question, and all that followed up to the next question."""

    type: Literal["move"] = "move"
    seat: Count | None = None
    """None for the deal."""
    seconds: Annotated[float, Field(ge=0)] | None = None
    """From when the question was first shown."""
    hinted: bool = False
    picks: list[Pick]
    story: list[str]
    turn: Count
    scores: list[int]
    result: Result | None = None
    fault: str | None = None

    @property
    def is_last(self) -> bool:
        return self.result is not None or self.fault is not None


class Undo(Timed):
    type: Literal["undo"] = "undo"
    seat: Count
    moves_kept: Annotated[int, Field(ge=1)]


class Note(Timed):
    type: Literal["note"] = "note"
    seat: Count
    text: str


class Rename(Timed):
    type: Literal["rename"] = "rename"
    seat: Count
    name: str


Entry = Annotated[Move | Undo | Note | Rename, Field(discriminator="type")]
