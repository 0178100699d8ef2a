"""The game as the engine gets it."""

from gameworks.games.blackout import drawing, names, rules, state, story, tables
from gameworks.games.blackout.bots import tactics
from gameworks.games.blackout.bots.habits import faultless_habits, habits_of
from gameworks.games.blackout.bots.human import human, perfect
from gameworks.games.blackout.people import PROFILES, Person, Reflexes
from gameworks.games.blackout.settings import Settings
from gameworks.kit import Bot, Drawing, Rules

EVEN_TRACK = (
    "start, blue, yellow:cats, red, green, orange, blue, yellow:rockets, red, green, orange, "
    "blue, yellow:bears, red, green, orange, blue, yellow:bicycles, red, green, orange"
)

GAME = Rules(
    name="blackout",
    title="Blackout",
    players=range(names.MIN_PLAYERS, names.MAX_PLAYERS + 1),
    usual_players=5,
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
    outlook=tactics.outlook,
    low_score_leads=True,
    components=tables.components,
    events=names.Event,
    public_events=names.Event.all_but(),
    public_decisions=[names.Decision.COMMAND],
    words=story.WORDS,
    why_won=story.why_won,
    drawing=Drawing(drawing.layout, drawing.scene, landing="land"),
    bots={
        "human": Bot(human, Person, habits_of),
        "perfect": Bot(perfect, Reflexes, faultless_habits),
    },
    default_policy="human",
    ladder=["human:profile=child", "human", "human:tactics=sharp", "perfect:tactics=sharp"],
    tactics=["human:tactics=trickster"],
    free_choices=["pips", "ask", "command", "add", "name"],
    alternatives=[
        {"track": EVEN_TRACK},
        {"die": "1, 2, 3, 4, 5, 6"},
        {"placer_edge": 0},
        {"policy.profile": "child"},
        {"policy.span": 6},
    ],
    lineups={
        "A child, a teen, an adult and a senior": [f"human:profile={name}" for name in PROFILES]
    },
    score_name="tokens",
    seconds_per_turn=45,
)
