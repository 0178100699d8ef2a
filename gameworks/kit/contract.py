"""The contract between a game and the engine."""

from collections.abc import Awaitable, Callable, Mapping, Sequence, Sized
from dataclasses import dataclass, field
from typing import Any, Literal

from gameworks.files.errors import InputError
from gameworks.kit.drawing import Drawing
from gameworks.kit.names import Names, named
from gameworks.kit.records import Record
from gameworks.kit.settings import Options, Settings
from gameworks.kit.state import Observation, State

MAX_DEPTH = 100
Aim = Literal["win", "score", "turns"]


class Nothing(Names):
    pass


class Decision(Names):
    PLAY = named()


@dataclass(frozen=True)
class Component:
    """A card or square whose effect passes `fires`."""

    name: str
    copies: int = 1
    blanked: Mapping[str, Any] | None = None
    """The settings that blank every copy. Without them the component is muted."""
    one_blanked: Mapping[str, Any] | None = None
    """The settings that blank a single copy."""
    title: str = ""
    """How a report's sentences say it, if not by its name."""


@dataclass(frozen=True)
class Bot:
    """A policy that comes with a game: `choose(observation, legal, rng)`.

    With `parameters`, `choose` gets them as a fourth argument, or gets the record that
    `prepare(parameters, settings)` makes of them once before play.
    """

    choose: Callable[..., int]
    parameters: type[Options] | None = None
    prepare: Callable[[Any, Any], Record] | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Configuration:
    """Which game it is, and how it is set up. A stored run keeps what these give, as values."""

    name: str
    players: range
    version: int = 1
    """Raise it when the games that a seed gives change."""
    settings: type[Settings] = Settings
    prepare: Callable[[Any, int], Record] | None = None
    """`prepare(settings, players)` builds `state.tables` once, or raises InputError."""
    components: type[Names] | Callable[[Any], Sequence[Component]] = Nothing
    """In the order of the numbers given to `fires`: names, or `components(settings)`."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Mechanics:
    """How a game is played, and what each seat sees. The rules' fingerprint covers just these."""

    state: type[State]
    play: Callable[[Any], Awaitable[None]] | None = None
    """`async def play(state)` is the whole game. Or give `setup`, `legal` and `apply`."""
    decisions: type[Names] = Decision
    cards: type[Names] | None = None
    """A sheet from `kit.cards`: its cells become settings, and its cards the components."""
    teams: Mapping[int, Sequence[Sequence[int]]] | None = None
    """For each number of players that plays in teams, the seats of each team."""
    setup: Callable[[Any], None] | None = None
    """`setup(state)` deals a new game and runs to its first decision."""
    actions: type[Names] = Nothing
    legal: Callable[[Any, Any], None] | None = None
    """`legal(state, legal)` adds the actions open to `state.seat`."""
    apply: Callable[[Any, int], None] | None = None
    """`apply(state, action)` runs, chance included, to the next decision or the end."""
    observation: type[Observation] | None = None
    """By default, every field of the state that is not `Hidden`."""
    observe: Callable[[Any, int, Any], None] | None = None
    """`observe(state, seat, observation)` fills the fields that are not plain copies."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Limits:
    """Bounds that set the size of the state. Within them, play is the same."""

    max_cards: int | None = None
    """The most cards that all piles hold together. By default, the sum of their rooms."""
    max_depth: int = MAX_DEPTH
    """How deep calls with `await` may go. Like `max_cards`, less makes the state smaller."""


@dataclass(frozen=True, kw_only=True, eq=False)
class BotSupport:
    """A game's own bots, and what search and learning need to know in order to play it."""

    bots: Mapping[str, Bot | Callable[..., int]] = field(default_factory=dict)
    default_policy: str = "random"
    aim: Aim | Mapping[int, Aim] = "win"
    """What a seat plays for: its share of the win, its own score, or a win in the fewest turns.

    A dict gives the aim for some numbers of players. The others play for the win.
    """
    low_score_leads: bool = False
    resample: Callable[[Any, int, Any], None] | None = None
    """`resample(state, seat, rng)` redraws all that `seat` cannot see, from what it knows."""
    consistent: Callable[[Any, int], bool] | None = None
    """`consistent(state, seat)` is False for a redraw of the piles that the seat can rule out."""
    outlook: Callable[[Any, int], float] | None = None
    """`outlook(state, seat)` guesses its share of the win, or its score, so search stops early."""
    free_choices: Sequence[str] = ()
    """The decisions that are choices, if others stand for skill or luck. By default, all."""
    taking: Sequence[str] = ()
    """The decisions at which a seat takes the card that it picks. By default, by their names."""


@dataclass(frozen=True, kw_only=True, eq=False)
class ReportHints:
    """How replays and reports describe a game, and what they try. None of these changes play."""

    title: str = ""
    usual_players: int | None = None
    score_name: str = "points"
    events: type[Names] = Nothing
    words: Mapping[str, Any] = field(default_factory=dict)
    """How to say a field of an event: a list of names, or `say(settings, number)`."""
    public_events: Sequence[int] = ()
    """In a game with secrets: the events that all who play are told."""
    private_events: Sequence[int] = ()
    """In a game with secrets: the events that only the seat which they concern is told."""
    public_decisions: Sequence[int] = ()
    """In a game with `Hidden` fields: the decisions whose picks all who play are told."""
    why_won: Callable[[Any], str] | None = None
    """`why_won(state)` gives a replay its last sentence. By default, that tells the scores."""
    drawing: Drawing | None = None
    ladder: Sequence[str] = ()
    """Policies from weak to strong. By default: random, the default policy, search."""
    tactics: Sequence[str] = ()
    """Cheap tactics, which a sound game does not reward."""
    staples: Sequence[str] = ()
    """Cards that every game is built on, which are not priced unless they are named."""
    alternatives: Sequence[Mapping[str, Any]] = ()
    """Other assumptions for the report to try. It tries each ruling by itself."""
    lineups: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Mixed tables for the report to show, by title."""
    seconds_per_turn: float | None = None
    """An assumption, by which the report turns a length into minutes."""


# A dataclass lists the fields of its last base first.
@dataclass(frozen=True, kw_only=True, eq=False)
class Rules(ReportHints, BotSupport, Limits, Mechanics, Configuration):
    """A game. A module offers one by naming it `GAME`."""

    def __post_init__(self) -> None:
        for part in ("actions", "decisions", "events"):
            if not isinstance(given := getattr(self, part), Sized):
                raise InputError(f"{self.name}: make `{part}` a class of kit.Names, not {given!r}.")
        if self.max_cards is not None and not (type(self.max_cards) is int and self.max_cards > 0):
            raise InputError(
                f"{self.name}: max_cards is a whole number from 1 up, not {self.max_cards!r}."
            )
        if not (type(self.max_depth) is int and 1 <= self.max_depth <= MAX_DEPTH):
            raise InputError(
                f"{self.name}: max_depth is a whole number from 1 to {MAX_DEPTH}, not "
                f"{self.max_depth!r}."
            )
