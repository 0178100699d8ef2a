"""The report and the replay page, in Chromium."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import gameworks as gw
from gameworks import kit
from gameworks.games import pig, tic_tac_toe

DESKTOP, PHONE = 1280, 375
FAULTY_LABELS = Path(__file__).with_name("faulty_labels.js").read_text("utf-8")
SQUARES = {"gigantomaskmarade": 49, "blackout": 22}


@pytest.fixture(
    scope="module", params=["gigantomaskmarade", pytest.param("blackout", marks=pytest.mark.slow)]
)
def saved(request, tmp_path_factory):
    report = gw.report(request.param, games=1000, seed=1)
    path = tmp_path_factory.mktemp("report") / f"{request.param}.html"
    report.save(path)
    return report, path


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_the_page_opens_with_what_to_change_and_fits_the_screen(visit, saved, width):
    report, path = saved
    page = visit(path, width)
    headlines = page.locator("#findings li strong").all_inner_texts()
    assert all(text.startswith(h) for text, h in zip(report.findings, headlines, strict=True))
    assert "Fine:" in page.inner_text("#changes")
    assert page.locator("#changes").bounding_box()["y"] < 500
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    pictures = [each.bounding_box() for each in page.locator(".chart, .heat .board").all()]
    assert len(pictures) >= 8
    assert all(box["width"] > 250 and box["x"] + box["width"] <= width for box in pictures)


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_no_label_is_clipped_and_no_word_is_broken(visit, saved, width):
    page = visit(saved[1], width)
    page.keyboard.press("ArrowRight")
    page.locator(".stepper:visible [data-go=last]").click()
    assert page.evaluate(FAULTY_LABELS) == []


@pytest.mark.parametrize("millimetres", [210, 216], ids=["A4", "Letter"])
def test_nothing_is_cut_off_on_paper(visit, saved, millimetres):
    width = round((millimetres - 2 * 20) * 96 / 25.4)  # within margins of 2 cm
    page = visit(saved[1], width)
    page.emulate_media(media="print")
    edges = "all => all.map(each => each.getBoundingClientRect().right)"
    assert max(page.locator("table, .chart, .board, pre, p").evaluate_all(edges)) <= width + 0.5
    assert page.locator("details table").first.is_visible()
    assert page.evaluate(FAULTY_LABELS) == []


def test_the_arrow_keys_work_on_arrival(visit, saved):
    page = visit(saved[1])
    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("Shift+ArrowRight")
    assert re.match("Turn [12]", page.inner_text(".stepper:visible .gw-line-turn"))


def test_the_page_follows_dark_high_contrast_and_print(visit, saved):
    page = visit(saved[1])

    def shown(selector, style):
        return page.locator(selector).first.evaluate(f"each => getComputedStyle(each).{style}")

    light = shown("body", "backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert shown("body", "backgroundColor") != light
    assert shown(".chart text", "fill") == shown("body", "color") != shown(".note", "color")
    page.emulate_media(contrast="more")
    assert shown(".note", "color") == shown("body", "color")
    page.emulate_media(media="print")
    assert shown("body", "backgroundColor") == light and shown("nav", "display") == "none"


def test_all_the_evidence_is_there(visit, saved):
    report, path = saved
    page = visit(path)
    assert page.locator("figure.heat .square").count() == SQUARES[path.stem]
    assert page.locator("#robustness table.matrix td.name").count() >= 5
    assert page.inner_text("#command") == report.command
    for link in page.locator("a").all():
        assert page.locator(link.get_attribute("href")).count() == 1


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_three_games_can_be_stepped_through(visit, saved, width):
    page, lengths = visit(saved[1], width), []
    for tab in page.locator("#replays .tabs button").all():
        tab.click()
        game = page.locator(".stepper:visible")
        assert game.locator(".gw-story").inner_text().startswith("Set-up")
        game.locator("[data-go=last]").click()
        ending = re.search(r"after (\d+) turns", game.locator(".gw-line-end").inner_text())
        assert ending[0] in game.locator(".about").inner_text()
        lengths.append(int(ending[1]))
    typical, shortest, longest = lengths
    assert shortest < typical < longest
    page.reload()
    assert f"after {longest} turns" in page.inner_text(".stepper:visible .gw-line-end")


def test_a_replay_page_ends_as_the_run_did(visit, cli, tmp_path):
    path = tmp_path / "game.html"
    assert cli("replay", "gigantomaskmarade", 7, "--seed", 1, "--html", "--out", path).code == 0
    page = visit(path)

    def squares():
        pawns = [page.locator(f"[data-place]:has([data-seat='{seat}'])") for seat in range(4)]
        return [int(each.get_attribute("data-place").split()[1]) for each in pawns]

    def new_words():
        return " ".join(page.locator(".gw-fresh").all_inner_texts())

    page.keyboard.press("Shift+ArrowRight")
    assert min(squares()) >= 44  # the houses
    while "lands on" not in (line := new_words()):
        page.keyboard.press("ArrowRight")
    assert f"lands on square {squares()[0]}." in line
    page.reload()
    assert new_words() == line
    page.keyboard.press("End")
    row = gw.simulate("gigantomaskmarade", games=8, seed=1).table.iloc[7]
    assert list(map(int, page.locator(".gw-score b").all_inner_texts())) == [
        *row.filter(like="score_")
    ]


def test_a_turning_point_of_the_curve_leads_to_its_turn(visit, cli, tmp_path):
    path = tmp_path / "game.html"
    assert cli("replay", "pig", 13, "--seed", 1, "--html", "--out", path).code == 0
    page = visit(path, PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE
    buttons = page.locator(".swings button").all()
    assert len(buttons) == page.locator(".swing").count() > 0
    for button in buttons:
        button.click()
        turn, seat, after = re.search(r"(\d+)\D+(\d).* to (\d+%)", button.inner_text()).groups()
        assert page.inner_text(".gw-line-turn").startswith(f"Turn {turn}")
        cause = button.locator(".cause").inner_text()
        assert re.match(r"Seat \d (rolls a \d|holds)", cause)
        assert cause.endswith(page.inner_text(".gw-fresh >> nth=-1"))
        assert page.locator(".chance").all_inner_texts()[int(seat)] == after
    page.keyboard.press("End")
    assert sorted(page.locator(".chance").all_inner_texts()) == ["0%", "100%"]


def test_names_stay_text(visit, tmp_path):
    name = "<b>Léa</b> $x^$ </script><script>throw 1</script>"
    events = type("Event", (kit.Names,), {key: kit.named(text=name) for key in "ABC"})
    rules = replace(pig.GAME, title=name, score_name=name, events=events)
    bot = gw.policy(lambda seen, legal, rng: rng.choice(legal), name=name)
    gw.report(gw.game(rules, 2), bot, games=200, seed=1).save(tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    page.locator(".stepper:visible [data-go=next]").click()
    assert page.inner_text("h1") == f"{name}, 2 players"
    assert name in page.locator(".stepper:visible .gw-story p").all_inner_texts()
    assert name in page.inner_text(".stepper:visible .gw-seats")
    assert name in page.inner_text(".stepper:visible .about")
    assert page.locator("b", has_text="Léa").count() == 0


def test_names_in_any_script_are_whole(visit, tmp_path):
    names = ["竜の騎士と白い城の長い名前", "الفارس الأبيض", "Громовержец", "योद्धा"]
    spots = [kit.Spot(n % 3, n // 3, names[n % 4]) for n in range(9)]
    drawing = replace(tic_tac_toe.GAME.drawing, layout=lambda _: kit.Layout(spots))
    bots = dict.fromkeys(names, lambda seen, legal, rng: rng.choice(legal))
    rules = replace(tic_tac_toe.GAME, drawing=drawing, bots=bots, ladder=names)
    gw.report(gw.game(rules), games=20, seed=1).save(tmp_path / "page.html")
    page = visit(tmp_path / "page.html", PHONE)
    assert page.evaluate(FAULTY_LABELS) == []
    assert all(name in page.inner_text("#skill .chart") for name in names)
