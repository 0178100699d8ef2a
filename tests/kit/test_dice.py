"""Declared dice."""

import copy
import itertools
from collections import Counter

import pytest

import gameworks as gw
from gameworks import kit
from gameworks.engine.game import rules_of
from gameworks.engine.game_fingerprints import rules_fingerprint
from gameworks.kit import Dice, PerSeat, dice
from tests.wording import mentions


class Face(kit.Names):
    GEM = kit.named()
    SKULL = kit.named()


class Decision(kit.Names):
    KEEP = kit.picks_some(range(1, 7), "{seat} keeps {pick}.")


class State(kit.State):
    dice: Dice = dice(5)
    loot: Dice[Face] = dice(2, [Face.GEM, Face.GEM, Face.GEM, Face.SKULL])
    cup: PerSeat[Dice] = dice(3, (0, 2, 4), seen_by="owner")


async def play(state):
    for seat in range(state.players):
        kit.roll(state.cup[seat], 3 - seat)
    for seat in range(state.players):
        kit.begin_turn(state, seat)
        kit.roll(state.dice)
        kit.reroll(state.dice, keep=await kit.choose_some(state, seat, Decision.KEEP, state.dice))
        kit.roll(state.loot)
        kit.reveal_dice(state.cup[seat])
        state.score[seat] = worth(state.dice) + state.cup[seat].total()
        state.score[seat] += state.loot.count(Face.GEM)
    kit.best_score_wins(state)


def worth(dice):
    points = sum(place * face for place, face in enumerate(dice)) + max(dice) + dice[1] + dice[-2]
    points += sorted(dice)[2] + min(dice) + len(set(dice)) + list(dice)[3] + sum(dice)
    return points + dice.most_alike() * dice.longest_run() + dice.sets(2) + (6 in dice) + len(dice)


def rules(state=State, **more):
    return kit.Rules(
        name="cups", players=range(2, 4), state=state, decisions=Decision, play=play, **more
    )


def by_the_cup(seen, legal, rng):
    actions = kit.members(legal)
    return actions[sum(seen.cup[seen.seat]) % len(actions)]


GAME = rules(bots={"by_the_cup": by_the_cup})


def test_dice_are_read_as_the_sorted_list_of_their_faces():
    table = gw.scenario(GAME)
    for faces in itertools.combinations_with_replacement(range(1, 7), 4):
        shown, counts = table.set(dice=faces[::-1]).state.dice, Counter(faces)
        assert list(shown) == [shown[place] for place in range(-4, 0)] == list(faces)
        assert (shown.total(), shown.most_alike()) == (sum(faces), max(counts.values()))
        assert shown.sets(2) == list(counts.values()).count(2)
        runs = (
            n for n in range(1, 5) for low in faces if counts.keys() >= set(range(low, low + n))
        )
        assert shown.longest_run() == max(runs)
        assert [shown.count(face) for face in range(-1, 9)] == [counts[n] for n in range(-1, 9)]


def test_a_scenario_fixes_the_coming_rolls():
    table = gw.scenario(GAME, rolls=[4, 0, 2, 4, 4, 6, 5, 5, 2, 1])
    assert (table.cup, table.dice) == ([[0, 2, 4], [4, 4]], [1, 2, 5, 5, 6])
    table = copy.copy(table.roll(3, 3, 3, "skull", Face.GEM, 1, 1, 1, 1, 1))
    table.choose("number_5", "number_5", "pass")
    assert table.loot == ["gem", "skull"]
    assert table.dice == [1] * 5
    assert table.score[0] == worth(table.set(dice=[3, 3, 3, 5, 5]).state.dice) + 6 + 1


def test_the_number_of_dice_is_a_setting():
    assert len(gw.scenario(gw.game(GAME, settings={"dice_count": 8})).dice) == 8
    with pytest.raises(gw.InputError) as error:
        gw.game("yahtzee", settings={"dice_count": 6})
    assert mentions(error.value, "dice_count ... 5")


def test_each_side_is_equally_likely():
    state, counts = gw.scenario(GAME).state, Counter()
    for _ in range(40):
        kit.roll(state.loot, 100)
        counts.update(state.loot)
    assert counts[Face.SKULL] == pytest.approx(1000, abs=85)  # three standard deviations


def redealt(table, seat, times=30):
    rng = kit.Rng()
    for _ in range(times):
        state = copy.copy(table.state)
        rules_of(table.game).resample(state, seat, rng)
        yield state


def test_a_cup_is_secret_until_it_is_revealed():
    table = gw.scenario(GAME, cup=[[0, 0, 4], [2, 2]])
    seen = table.seen_by(1)
    assert (list(seen.cup[0]), len(seen.cup[0]), list(seen.cup[1])) == ([], 3, [2, 2])
    states = list(redealt(table, 1))
    assert {(len(list(each.cup[0])), *each.cup[1]) for each in states} == {(3, 2, 2)}
    assert len({tuple(each.cup[0]) for each in states}) > 5

    table.choose("pass")
    assert list(table.seen_by(1).cup[0]) == [0, 0, 4]
    assert {tuple(each.cup[0]) for each in redealt(table, 1)} == {(0, 0, 4)}
    kit.roll(table.state.cup[0])
    assert list(table.seen_by(1).cup[0]) == []


def test_a_new_deal_of_the_cups_is_consistent():
    table = gw.scenario(rules(consistent=lambda state, seat: 4 in state.cup[0]), cup=[[4, 4, 4]])
    assert all(4 in each.cup[0] for each in redealt(table, 1))


def test_a_local_cannot_keep_what_a_cup_hides():
    async def peek(state):
        kit.roll(state.cup[0])
        total = state.cup[0].total()
        await kit.choose_some(state, 1, Decision.KEEP)
        state.score[0] = total

    with pytest.raises(gw.CompileError) as error:
        gw.game(
            kit.Rules(name="a", players=range(2, 3), state=State, decisions=Decision, play=peek)
        )
    assert mentions(error.value, "`total` comes from state.cup")


def test_each_roll_is_told():
    run = gw.simulate(GAME, "random", games=1, seed=0, compiled=False, workers=1)
    table, (set_up, turn, _) = gw.scenario(GAME), run.replay(0).turns
    assert set_up.lines[1] == f"Seat 1 rolls {table.cup[1][0]}, {table.cup[1][1]} (cup)."
    assert turn.lines[0] == f"The dice show {', '.join(map(str, table.dice))} (dice)."
    assert mentions(turn.lines[-1], "gem ... (loot)")


def test_each_die_is_a_row_of_the_events():
    events = gw.simulate(GAME, "random", games=1, seed=0, compiled=False, workers=1).events()
    rolled = events[events["event"] == "rolled"].groupby("rolled")["shows"]
    assert rolled.get_group("cup").tolist() == [f for cup in gw.scenario(GAME).cup for f in cup]
    assert set(rolled.get_group("loot")) <= set(Face)


@pytest.mark.slow
def test_compiled_games_are_the_same():
    plain, compiled = (
        gw.simulate(GAME, bot, games=40, seed=1, compiled=each, workers=1).table
        for bot, each in (("by_the_cup", False), (gw.policy(by_the_cup, mode="compiled"), True))
    )
    assert plain.equals(compiled)


@pytest.mark.slow
def test_check_finds_nothing():
    assert gw.check(GAME).ok


def state_with(kind, spec):
    return type("State", (kit.State,), {"__annotations__": {"dice": kind}, "dice": spec})


def test_the_faces_are_part_of_the_rules():
    states = state_with(Dice, dice(5)), state_with(Dice, dice(5, (1, 2, 3, 4, 6, 6)))
    assert len({rules_fingerprint(rules(state)).hash for state in states}) == 2


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: dice(101), "1 to 100 dice"),
        (lambda: dice(2, seen_by="ownr"), "owner"),
        (lambda: state_with(Dice, dice(1, 101)), "0 to 100, not 101"),
        (lambda: state_with(Dice, dice(1, ["gem"])), "class of Names"),
        (lambda: state_with(Dice, dice(1, 0)), "number of sides"),
        (lambda: state_with(Dice, dice(1, seen_by="owner")), "PerSeat[Dice]"),
        (lambda: state_with(int, dice(1)), "type Dice"),
        (lambda: state_with(Dice, kit.pile()), "dice(5)"),
        (lambda: gw.scenario(GAME, dice=[7]), "cannot show 7"),
        (lambda: gw.scenario(GAME, rolls=[3]), "cup cannot show 3 ... 0, 2, 4"),
        (lambda: gw.scenario(GAME).roll("gam"), "'gem'"),
        (lambda: kit.roll(gw.scenario(GAME).state.dice, 101), "0 to 100"),
        (lambda: kit.reroll(gw.scenario(GAME, dice=[1, 2]).state.dice, [1, 1]), "too often"),
        (lambda: gw.scenario(GAME).state.loot[0], "Roll first"),
        (lambda: kit.reveal_dice(gw.scenario(GAME).state.cup[0], 2), "no seat"),
    ],
)
def test_a_mistake_is_named(mistake, cause):
    with pytest.raises(gw.InputError) as error:
        mistake()
    assert mentions(error.value, cause)
