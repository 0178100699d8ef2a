"""The game as the engine gets it."""

from gameworks.games.gigantomaskmarade import bots, drawing, names, rules, state, tables
from gameworks.games.gigantomaskmarade.settings import Settings
from gameworks.kit import Drawing, Rules


def pieces(_: Settings, count: int) -> str:
    return {0: "nothing", 1: "a piece"}.get(count, f"{count} pieces")


def why_won(ended: state.State) -> str:
    whole = ended.settings.pieces_to_win
    seats = [f"seat {seat}" for seat in range(ended.players) if ended.pieces[seat] >= whole]
    return f"The head completes the puzzle of {' and '.join(seats)}."


GAME = Rules(
    name="gigantomaskmarade",
    title="La Gigantomaskmarade",
    players=range(2, names.MAX_PLAYERS + 1),
    usual_players=4,
    settings=Settings,
    prepare=tables.prepare,
    state=state.State,
    observation=state.Observation,
    decisions=names.Decision,
    actions=names.Action,
    setup=rules.setup,
    legal=rules.legal,
    apply=rules.apply,
    observe=state.observe,
    resample=state.resample,
    outlook=bots.outlook,
    components=tables.components,
    events=names.Event,
    public_events=names.Event.all_but(names.Event.PEEK),
    private_events=[names.Event.PEEK],
    public_decisions=names.Decision.all_but(),
    words={"card": names.CARD_TITLES, "pieces": pieces},
    why_won=why_won,
    drawing=Drawing(drawing.layout, drawing.scene, landing="land"),
    bots={"greedy": bots.greedy, "camper": bots.camper},
    default_policy="greedy",
    tactics=["camper"],
    alternatives=[
        {"board": "path"},
        {"board": "crossroads"},
        {"people.talk_chance": 0.4},
        {"people.recall": 0.5},
    ],
    score_name="pieces",
    seconds_per_turn=25,
)
