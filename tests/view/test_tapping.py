"""The script that turns taps and keys into picks, in Chromium."""

from gameworks.view.html import script, style
from tests.reports.conftest import browser  # noqa: F401
from tests.view.tables import Played
from tests.view.test_table import HUTS

LISTEN = "var picks = []; addEventListener('pick', (event) => picks.push(event.detail.actions))"


def test_taps_and_keys_give_the_actions_of_one_move(browser):  # noqa: F811
    page, played = browser.new_page(viewport={"width": 375, "height": 700}), Played(HUTS)
    page.set_content(f"<style>{style()}</style><main></main><script>{script()};{LISTEN}</script>")

    def take_pick_and_show():
        for actions in page.evaluate("picks.splice(0)"):
            played.act(*actions)
        shown = str(played.html(0))
        page.evaluate("html => gameworksTable.show(document.querySelector('main'), html)", shown)

    take_pick_and_show()
    lowest = played.state.dice[0]
    assert "Keep which ones?" in page.get_by_role("status").inner_text()
    for die in (0, 2, 2):
        page.locator(".gw-die").nth(die).click()
    page.click("[data-confirm]")
    take_pick_and_show()
    assert f"Seat 0 keeps {lowest}." in page.get_by_role("status").inner_text()

    for token in range(3):  # the third is one too many
        assert page.is_enabled("[data-confirm]") == (token == 2)
        page.locator("button.gw-token").nth(token).click()
    assert page.locator("[aria-pressed=true]").count() == 2
    page.focus("[data-confirm]")
    page.keyboard.press("Enter")
    take_pick_and_show()
    assert played.told(0) == ["Seat 0 pays wood ×2."]

    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key)
    take_pick_and_show()
    assert played.told(0) == ["Seat 0 builds on b1."]
    page.click("[data-place=b1]")
    assert page.inner_text(".gw-tip") == "B1: stone, seat 0's huts"
    assert page.evaluate("document.documentElement.scrollWidth") == 375
