"""Takes the README's picture of `gameworks serve`: one game, on a laptop and on a phone."""

import io
import random
import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from benchmarks.served import Client, Served, random_answer
from docs.tools.picture import side_by_side

PICTURE = Path(__file__).parents[1] / "table.png"
COMMAND = "splendor --people 2 --players 3 --seed 1 --policy greedy"
NAMES = ("Laptop", "Phone")
WIDTHS, HEIGHT = (1440, 375), 820
MOVES = 16


def play_a_while(links):
    clients, rng = list(map(Client, links)), random.Random(1)
    for client, name in zip(clients, NAMES, strict=True):
        client.send("name", text=name)
    for _ in range(MOVES):
        asked = next(client for client in clients if client.reload()["is_asked"])
        asked.send("pick", actions=random_answer(asked.screen["table"], rng))


def screenshots(links):
    chromium = shutil.which("chromium") or sys.exit("Install chromium.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        for link, width in zip(links, WIDTHS, strict=True):
            page = browser.new_page(viewport={"width": width, "height": HEIGHT})
            page.goto(link)
            page.wait_for_selector(".gw")
            yield Image.open(io.BytesIO(page.screenshot(animations="disabled")))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Served(Path(folder), *COMMAND.split()) as served:
        play_a_while(served.links)
        picture = side_by_side(*screenshots(served.links))
    picture.quantize(256, Image.Quantize.FASTOCTREE).save(PICTURE, optimize=True)
