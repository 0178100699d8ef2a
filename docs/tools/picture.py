"""Takes the README's picture of a saved report: its first findings, and its chart of cards."""

import io
import shutil
import sys
from pathlib import Path

from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).parents[1] / "report.png"
WINDOW = {"width": 760, "height": 1000}
FINDINGS = 3
GAP = 24


def screenshots(report):
    chromium = shutil.which("chromium") or sys.exit("Install chromium.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        page = browser.new_page(viewport=WINDOW, device_scale_factor=1.25, offline=True)
        page.goto(report.resolve().as_uri())
        cut = page.locator("#findings li").nth(FINDINGS).bounding_box()["y"]
        top = page.screenshot(clip={"x": 0, "y": 0, "width": WINDOW["width"], "height": cut})
        chart = page.locator("#cards .chart").first.screenshot()
    return [Image.open(io.BytesIO(shot)) for shot in (top, chart)]


def side_by_side(left, right):
    right = ImageOps.pad(right, (right.width + GAP, left.height), color="white")
    both = Image.new("RGB", (left.width + right.width + GAP, left.height), "white")
    both.paste(left)
    both.paste(right, (left.width, 0))
    return ImageOps.expand(both, 2, "lightgrey")


if __name__ == "__main__":
    picture = side_by_side(*screenshots(Path(sys.argv[1])))
    picture.quantize(128, Image.Quantize.FASTOCTREE).save(PICTURE, optimize=True)
