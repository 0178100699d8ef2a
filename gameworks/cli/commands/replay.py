"""`replay`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import gameworks as gw
from gameworks.cli import options
from gameworks.files.paths import optional_output_path, user_path
from gameworks.files.terminal import print_stderr, print_stdout
from gameworks.files.writing import write_beside, write_file

if TYPE_CHECKING:
    from gameworks.engine.replay import Replay

PAGES = (".html", ".htm")


def replay(
    game: Annotated[
        str,
        typer.Argument(
            metavar="GAME",
            help="A game's name, a .py file, a stored run or a .playtest file.",
        ),
    ],
    rest: Annotated[
        list[str] | None,
        typer.Argument(metavar="[INDEX]", help="Which game of the run; by default, 0."),
    ] = None,
    index: Annotated[
        str | None, typer.Option("--index", "--game", metavar="N", help="The same as INDEX.")
    ] = None,
    players: options.Players = None,
    policy: options.Policies = None,
    settings: options.SettingChanges = None,
    seed: options.Seed = None,
    draws: options.DrawCount = None,
    turn: Annotated[
        str | None,
        typer.Option(metavar="N", help="Save the position at this turn, with --out FILE.position."),
    ] = None,
    pick: Annotated[
        str | None, typer.Option(metavar="N", help="Save a playtest's position before this pick.")
    ] = None,
    note: Annotated[
        str | None, typer.Option(metavar="N", help="Save a playtest's position at this note.")
    ] = None,
    html: Annotated[
        bool, typer.Option("--html", help="Write a web page that steps through the game.")
    ] = False,
    out: Annotated[
        str | None,
        typer.Option(
            "--out",
            metavar="FILE.html",
            help="The file for the page or position; by default, in this folder.",
        ),
    ] = None,
    as_json: options.Json = False,
    plain: options.Plain = False,
) -> None:
    """Show one game turn by turn. For a game of a run, give its INDEX and the run's options."""
    from gameworks.engine.game import POSITION_SUFFIX, rules_of
    from gameworks.engine.replay import replay as replay_of
    from gameworks.learning.ready_policy import ready_policy
    from gameworks.reports.render import file_name
    from gameworks.runs.arguments import MAX_GAMES, checked_int, interval_options, match_of
    from gameworks.runs.positions.position import position_in

    # `--html FILE.html` is as natural to type as `--html --out FILE.html`.
    files = [word for word in rest or () if word.lower().endswith(PAGES)]
    moments = [each for each in (turn, pick, note) if each is not None]
    is_playtest = game.lower().endswith(".playtest")
    if moments[1:]:
        raise gw.InputError("--turn, --pick and --note each name a moment. Keep one.")
    if moments and turn is None and not is_playtest:
        raise gw.InputError("--pick and --note are for a .playtest file. Give --turn N.")
    if not moments and (out or "").lower().endswith(POSITION_SUFFIX):
        raise gw.InputError("Say which position to save, with --turn N.")
    if moments and (html or files or as_json):
        raise gw.InputError("That saves a position. Ask for the page or the JSON by itself.")
    endings = (POSITION_SUFFIX,) if moments else PAGES
    file = optional_output_path(_single_value("The page's file", [*files, out]), *endings)
    numbers = [word for word in rest or () if word not in files]
    index_text = _single_value("The game's index", [*numbers, index])
    number = checked_int("The game's index", index_text or 0, 0, MAX_GAMES - 1)

    has_options = players or policy or settings or seed or plain or draws
    if is_playtest:
        if has_options or number:
            raise gw.InputError("A playtest has its own settings and seed. Give only the file.")
        played = gw.playtest(game)
        if not (moments or html or file or as_json):
            print_stdout(played)
            return
        if moments and turn is None:
            stem = f"{played.path.stem}-{'note' if pick is None else 'pick'}-{moments[0]}"
            _save(played.position(pick, note=note), file, stem)
            return
        match = played._match
    elif _is_stored(game):
        if has_options:
            raise gw.InputError(
                "A stored run has its own players, policies, settings and seed. "
                "Give only the folder and the game's index."
            )
        match = gw.load(game)._match_for_replay(number)
    else:
        chosen = options.game_from(game, players, settings)
        playing: Any = policy
        # With an index, it is that game of `simulate`, and is played as that plays it.
        if not policy and index_text is None and rules_of(chosen).default_policy == "random":
            playing = ready_policy(chosen, not plain)
        match = match_of(chosen, playing, seed, not plain, interval_options(draws))
    stem = f"{match.game.name}-seed-{match.seed}-game-{number}"

    if turn is not None:
        position = position_in(match, number, turn)
        _save(position, file, f"{stem}-turn-{position.turn}")
    elif as_json:
        print(json.dumps(_as_dict(replay_of(match, number)), indent=2))
    elif not (html or file):
        print_stdout(replay_of(match, number))
    if turn is None and (html or file):
        from gameworks.reports.stepper import replay_page

        page = replay_page(match, number)
        if file:
            write_file(file, page)
        else:
            file = write_beside(Path(file_name(stem)), page)
        print_stderr(f"Wrote {file}")


def _save(position: "gw.Position", file: Path | None, stem: str) -> None:
    from gameworks.engine.game import POSITION_SUFFIX
    from gameworks.reports.render import file_name

    file = file or Path(file_name(stem)).with_suffix(POSITION_SUFFIX)
    position.save(file)
    print_stdout(f"Turn {position.turn}: seat {position.seat} is to act.")
    print_stderr(f"Wrote {file}")


def _single_value(what: str, given: list[str | None]) -> str | None:
    found = [word for word in given if word is not None]
    if len(found) > 1:
        raise gw.InputError(f"{what} is given twice: {found[0]} and {found[1]}. Keep one.")
    return found[0] if found else None


def _is_stored(name: str) -> bool:
    """Whether it names a stored run. A folder with a built-in game's name is written `./NAME`."""
    from gameworks.engine.catalog import names

    return name not in names() and (
        user_path(name).is_dir() or ("/" in name and not Path(name).suffix)
    )


def _as_dict(narrated: "Replay") -> dict[str, Any]:
    return {
        "game": narrated.game.name,
        "players": narrated.game.players,
        "policies": list(narrated.policies),
        "seed": narrated.seed,
        "index": narrated.index,
        "turns": [
            {"turn": turn.number, "seat": turn.seat, "lines": turn.lines, "scores": turn.scores}
            for turn in narrated.turns
        ],
        "ending": narrated.ending,
    }


PANEL = "Play"
COMMANDS = {"replay": replay}
