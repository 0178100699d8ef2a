"""Playing in Chromium. CI plays a few of these games, and `make validate` all of them."""

import random
import re
import time
from contextlib import ExitStack

import pytest

import gameworks as gw
from benchmarks.served import Client
from gameworks.engine import catalog
from gameworks.engine.game import rules_of
from gameworks.policies.network.policy import plain_default
from tests.interactive.tables import APPLE, FIXTURES, edit, orchard, seed_with
from tests.reports.conftest import browser  # noqa: F401
from tests.wording import mentions

DESKTOP, PHONE = 1280, 375
STARTERS = ("dice", "cards", "board")
OPEN = ".gw [data-action], .gw [data-confirm]"
DOUBLE_TAP_SECONDS = 0.4
MARKUP = "<img src=x onerror=alert()>"
slow = pytest.mark.slow


@pytest.fixture
def visit(browser):  # noqa: F811
    """Opens a link. Afterwards, no script may have failed, nor anything come from elsewhere."""
    trouble = []

    def open_page(link, width=1280, before=lambda page: None):
        page = pages.enter_context(
            browser.new_page(viewport={"width": width, "height": 760}, has_touch=width < 500)
        )
        page.set_default_timeout(120_000)
        page.on("pageerror", trouble.append)
        page.on("console", lambda line: "Security Policy" in line.text and trouble.append(line))
        page.on("request", lambda asked: asked.url.startswith(link) or trouble.append(asked.url))
        before(page)
        page.goto(link)
        page.wait_for_selector("body[data-step]")
        return page

    with ExitStack() as pages:
        yield open_page
    assert trouble == []


def step_of(page):
    return page.get_attribute("body", "data-step")


def wait_for_next(page, step):
    page.wait_for_selector(f'body:not([data-step="{step}"])')


def tap(page, thing):
    thing.tap() if page.viewport_size["width"] == PHONE else thing.click()


def press(page, thing):
    """Tabs to the table if the focus is not there yet, and reaches the thing by the arrow keys."""
    for _ in range(page.locator("button, [role=button]").count() + 5):
        if thing.evaluate("thing => thing === document.activeElement"):
            return page.keyboard.press("Enter")
        page.keyboard.press("ArrowRight" if page.locator(".gw :focus").count() else "Tab")
    raise AssertionError("The keyboard cannot reach it.")


def answer(page, choose, use=tap):
    step, confirm = step_of(page), page.locator("[data-confirm]")
    if confirm.count():
        least, most = (int(confirm.get_attribute(f"data-{end}")) for end in ("least", "most"))
        for _ in range(max(least, min(most, 1))):
            use(page, page.locator("[data-several][aria-pressed=false]:visible").first)
        use(page, confirm)
    else:
        use(page, choose(page))
    wait_for_next(page, step)


def at_random(rng):
    def choose(page):
        things = page.locator(".gw [data-action]:visible")
        return things.nth(rng.randrange(things.count()))

    return choose


def as_hinted(page):
    page.locator("#hint").dispatch_event("click")
    return page.locator(".hinted").first


def play(pages, choose, use=tap, moves=10_000):
    """Until the game is over. Returns whether it is."""
    last_tap = dict.fromkeys(pages, 0.0)
    while moves and not all(
        page.locator("#status [data-command=new-game]").count() for page in pages
    ):
        for page in (page for page in pages if moves and page.locator(OPEN).count()):
            if use is tap:
                time.sleep(max(last_tap[page] + DOUBLE_TAP_SECONDS - time.monotonic(), 0))
            answer(page, choose, use)
            last_tap[page], moves = time.monotonic(), moves - 1
            width = page.viewport_size["width"]
            assert page.evaluate("document.documentElement.scrollWidth") <= width
    return bool(moves)


def only_log(folder):
    (file,) = (folder / "playtests").iterdir()
    return gw.playtest(file)


def game_named(name, cli, folder, monkeypatch):
    """A starter is first made, as a user would make it."""
    if name not in STARTERS:
        return name
    monkeypatch.chdir(folder)
    assert cli("new", "mygame", "--kind", name).code == 0
    return "mygame.py"


@pytest.mark.parametrize(
    ("name", "widths", "use", "more"),
    [
        ("love_letter", (PHONE, DESKTOP), tap, "--set tokens=1"),
        *(
            pytest.param(name, (width, width), tap, "", marks=slow)
            for name in ("gigantomaskmarade", "love_letter", "splendor", "board")
            for width in (PHONE, DESKTOP)
        ),
        pytest.param("gigantomaskmarade", (DESKTOP, DESKTOP), press, "", marks=slow),
    ],
)
def test_two_people_and_a_bot_finish_a_game(
    serve, visit, cli, tmp_path, monkeypatch, name, widths, use, more
):
    game = game_named(name, cli, tmp_path, monkeypatch)
    policy = {"love_letter": "sensible"}.get(name) or plain_default(gw.game(game))
    words = ["--people", 2, "--players", 3, "--seed", 1, "--policy", policy, *more.split()]
    pages = list(map(visit, serve(game, *words).links, widths))
    assert play(pages, as_hinted, use)
    played = only_log(tmp_path)
    assert set(played.picks.query("by_person").seat) == {0, 1}
    assert played.replay().ending in str(played) and "truncated" not in played.replay().ending
    assert all(page.locator(".gw-winner").count() for page in pages)


@slow
def test_a_game_with_a_pick_of_several_is_played_by_keyboard_alone(serve, visit, tmp_path):
    seed = seed_with(orchard(tmp_path), lambda own, _: own == ["basket"] * 3)
    page = visit(serve("orchard.py", "--seed", seed).links[0])
    assert play([page], at_random(random.Random(1)), press)
    assert "swap" in only_log(tmp_path).picks.query("by_person").decision.tolist()
    step = step_of(page)
    while page.evaluate("document.activeElement.dataset.command") != "new-game":
        page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    wait_for_next(page, step)
    assert step_of(page).startswith("orchard-002")


@slow
@pytest.mark.parametrize("name", [*catalog.built_in(), *STARTERS])
def test_every_game_opens_and_can_be_played(serve, visit, cli, tmp_path, monkeypatch, name):
    game = gw.game(source := game_named(name, cli, tmp_path, monkeypatch))
    if not len(game.actions):
        assert "gameworks replay" in cli("serve", source, "--port", 0).err
        return
    page = visit(serve(source, "--seed", 1, "--policy", plain_default(game)).links[0], PHONE)
    play([page], at_random(random.Random(1)), moves=8)
    played = only_log(tmp_path)
    own = played.picks.query("by_person")
    assert len(own) and set(own.decision) <= set(rules_of(game).free_choices or game.decisions)
    assert not page.locator(".page-fault").count() and played.replay()


def test_a_double_click_a_reload_a_stale_pick_and_kill_9_each_keep_the_count(
    serve, visit, tmp_path
):
    words = "pig", "--policy", "hold", "--seed", 1
    served = serve(*words)
    page = visit(served.links[0])
    roll = page.locator('[data-action="0"]')

    def moves():
        return only_log(tmp_path).picks.by_person.sum()

    # The second click comes after the next question is shown, and lands on its button.
    step, box = step_of(page), roll.bounding_box()
    page.mouse.click(box["x"] + 9, box["y"] + 9)
    wait_for_next(page, step)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert page.get_attribute("#table", "aria-busy") is None
    shown = page.inner_text(".gw")
    page.reload()
    assert page.inner_text(".gw") == shown and moves() == 1

    stale = Client(served.links[0]).send("pick", step=step, actions=[0])
    assert stale[0] == 409 and "did not count" in stale[1] and moves() == 1

    served.kill()
    step = step_of(page)
    roll.click()
    page.wait_for_selector("#message:has-text('No move is lost')")
    assert serve(*words).links == served.links
    wait_for_next(page, step)
    assert moves() == 2 and only_log(tmp_path).replay()


def test_bad_requests_are_refused_and_users_text_stays_text(serve, visit, tmp_path):
    orchard(tmp_path)
    edit(tmp_path / "orchard.csv", "Apple,10,1,", f"Apple,10,1,{MARKUP}")
    edit(tmp_path / "orchard.py", 'title="Orchard"', f'title="</title>{MARKUP}"')
    links = serve("orchard.py", "--people", 2, "--seed", 3).links
    own, other = visit(links[0], PHONE), visit(links[1])

    def post(command, body):
        script = """async ([path, body]) => {
            const response = await fetch(path, {method: "POST", body});
            return `${response.status} ${await response.text()}`;
        }"""
        return own.evaluate(script, [f"{links[0]}/{command}", body])

    pick = f'{{"step": "{step_of(own)}", "actions": [%s]}}'
    assert mentions(post("pick", pick % 99), "422 ... not legal")
    assert mentions(post("pick", pick % "true"), "400 ... JSON")
    assert mentions(post("note", "x" * 40_000), "413 ... larger than")
    client = Client(links[0])
    for headers, refusal in (
        ({"host": "rebound.example"}, "421 ... host name"),
        ({"origin": "http://other.example"}, "403 ... origin"),
        ({"origin": "null"}, "403 ... origin"),
    ):
        assert mentions(client.request(f"{client.path}/pick", pick % APPLE, **headers), refusal)
    for path in ("", "/events", "/static/page.js"):
        assert mentions(client.request(f"/play/{'0' * 32}{path}"), "403 ... no seat ... link")
    assert only_log(tmp_path).picks.empty

    for opener, field in (("#more", "#name"), ("#flag", "#note")):
        own.tap(opener)
        own.fill(field, MARKUP)
        own.tap("dialog[open] .page-main")
        own.wait_for_selector("dialog[open]", state="detached")
    answer(own, at_random(random.Random(1)))
    own.tap("#undo")
    other.wait_for_selector("[data-command=agree]")
    assert f"{MARKUP} asks to take back" in other.inner_text("#status")
    assert MARKUP in other.inner_text(".gw-story") and MARKUP in other.inner_text(".gw-own")
    assert MARKUP in other.title() and not own.locator("img").count() + other.locator("img").count()
    step = step_of(own)
    other.click("[data-command=agree]")
    wait_for_next(own, step)
    assert only_log(tmp_path).picks.empty and only_log(tmp_path).notes.text[1] == MARKUP


def test_a_seat_receives_the_same_in_two_deals_that_it_cannot_tell_apart(serve, visit, tmp_path):
    """The bot plays an apple in both. In one it has nothing else, and so is never asked."""
    game, own = FIXTURES / "orchard.py", ["apple", "apple", "pear"]
    record = """
        window.received = [];
        window.EventSource = class extends EventSource {
            constructor(url) {
                super(url);
                this.addEventListener("message", (event) => received.push(event.data));
            }
        };"""

    def received(rival):
        seed = seed_with(game, lambda *hands: hands == (rival, own))
        words = game, "--seat", 1, "--seed", seed, "--policy", "greedy"
        link, responses = serve(*words, folder=tmp_path / rival[-1]).links[0], []

        def listen(page):
            page.add_init_script(record)
            page.on("response", lambda each: responses.append(each))

        page = visit(link, before=listen)
        as_hinted(page).wait_for()
        files = [
            (each.url, {**each.headers, "date": ""}, each.text())
            for each in responses
            if each.request.resource_type not in ("eventsource", "fetch")
        ]
        assert len(files) == 4 and "plays Apple" in page.inner_text(".gw-story")
        everything = repr([sorted(files, key=lambda file: file[0]), page.evaluate("received")])
        return re.sub(rf"{link[-32:]}|127.0.0.1:\d+", "", everything)

    assert received(["apple"] * 3) == received(["apple", "apple", "basket"])


@slow
def test_one_device_is_passed_round(serve, visit, tmp_path):
    (link,) = serve(orchard(tmp_path), "--people", 2, "--one-device", "--seed", 3).links
    page, choose = visit(link, PHONE), at_random(random.Random(1))
    for name in ("Player 0", "Player 1", "Player 0"):
        page.wait_for_selector(f".page-cover:has-text('{name}')")
        assert not page.locator(".gw").count()
        page.tap("[data-command=take-over]")
        assert name in page.inner_text(".gw-own")
        while page.locator(OPEN).count():
            time.sleep(DOUBLE_TAP_SECONDS)
            answer(page, choose)
        page.tap("[data-command=hand-over]")
