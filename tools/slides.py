"""Check a built deck's slides and photograph them, nine to a picture.

python -m tools.slides _build/html/slides/06_ridge.html --out shots
"""

import argparse
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from linbook.publish import _chromium as chromium

SCREENS = {"16:9": (1280, 720), "4:3": (1024, 768)}
_MEASURES = Path(__file__).with_name("slide_measures.js")
_COLUMNS, _ROWS, _THUMBNAIL_WIDTH, _GAP = 3, 3, 660, 6


def wait_for_deck(tab: Page) -> None:
    tab.wait_for_selector("html[data-ready]", state="attached")
    tab.wait_for_function("!document.querySelector('.explorable:not([data-ready])')")
    tab.evaluate("document.fonts.ready")
    tab.evaluate(_MEASURES.read_text(encoding="utf-8"))


def resize(tab: Page, width: int, height: int) -> None:
    tab.set_viewport_size({"width": width, "height": height})
    tab.wait_for_function(
        f"Math.abs(Reveal.getConfig().width / Reveal.getConfig().height - {width / height}) < 0.01"
    )


def measure_deck(tab: Page) -> dict[str, list[dict[str, Any]]]:
    """Each slide's number, id, faults and sizes of type, on each screen."""
    measures = {}
    for screen, size in SCREENS.items():
        resize(tab, *size)
        measures[screen] = tab.evaluate("measureDeck()")
    return measures


def faults_of(measures: dict[str, list[dict[str, Any]]]) -> list[str]:
    return [
        f"slide {slide['number']} ({slide['id']}) at {screen}: {fault}"
        for screen, slides in measures.items()
        for slide in slides
        for fault in slide["faults"]
    ]


def photographs(tab: Page, numbers: list[int], *, answers: bool) -> Iterator[Image.Image]:
    tab.add_style_tag(content="* { transition: none !important; }")
    for number in numbers:
        tab.evaluate("([i, answers]) => measureSlide(i, {answers})", [number - 1, answers])
        yield Image.open(io.BytesIO(tab.screenshot(type="jpeg", quality=92)))


def contact_sheets(pictures: list[Image.Image]) -> Iterator[Image.Image]:
    width = min(_THUMBNAIL_WIDTH, pictures[0].width)
    height = pictures[0].height * width // pictures[0].width
    for start in range(0, len(pictures), _COLUMNS * _ROWS):
        batch = pictures[start : start + _COLUMNS * _ROWS]
        rows = -(-len(batch) // _COLUMNS)
        sheet = Image.new("RGB", (_COLUMNS * (width + _GAP), rows * (height + _GAP)), "grey")
        for i, picture in enumerate(batch):
            row, column = divmod(i, _COLUMNS)
            place = column * (width + _GAP), row * (height + _GAP)
            sheet.paste(picture.resize((width, height), Image.Resampling.LANCZOS), place)
        yield sheet


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("decks", type=Path, nargs="+")
    parser.add_argument("--out", type=Path, help="the folder for pictures; without it, only check")
    parser.add_argument("--size", default="1280x720", help="of the pictures' screen")
    parser.add_argument("--slide", type=int, nargs="+", help="only these, each at full size")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--unanswered", action="store_true", help="leave the questions blank")
    return parser


def _photograph(tab: Page, name: str, count: int, options: argparse.Namespace) -> None:
    resize(tab, *map(int, options.size.split("x")))
    numbers = options.slide or list(range(1, count + 1))
    pictures = list(photographs(tab, numbers, answers=not options.unanswered))
    files = {f"slide-{n}": picture for n, picture in zip(numbers, pictures, strict=True)}
    if not options.slide:
        files = {f"sheet-{n}": sheet for n, sheet in enumerate(contact_sheets(pictures), start=1)}
    options.out.mkdir(parents=True, exist_ok=True)
    for ending, picture in files.items():
        picture.save(path := options.out / f"{name}-{ending}.png", compress_level=1)
        print(path)


def main(arguments: list[str] | None = None) -> int:
    options, has_faults = _parser().parse_args(arguments), False
    with sync_playwright() as playwright:
        tab = chromium.launch(playwright).new_page(color_scheme="dark" if options.dark else "light")
        tab.on("pageerror", lambda error: print(f"script error: {error}"))
        for deck in options.decks:
            tab.goto(deck.resolve().as_uri())
            wait_for_deck(tab)
            measures = measure_deck(tab)
            slides, faults = measures["16:9"], faults_of(measures)
            print(f"{deck.stem}: {len(slides)} slides, {len(faults)} faults", *faults, sep="\n  ")
            for kind in ("prose", "formula", "code", "figure"):
                sizes = sorted((s["sizes"][kind], s["number"]) for s in slides if s["sizes"][kind])
                smallest = ", ".join(f"{size} (slide {number})" for size, number in sizes[:4])
                print(f"  smallest {kind}, in px at 1280x720: {smallest}")
            has_faults |= bool(faults)
            if options.out:
                _photograph(tab, deck.stem, len(slides), options)
    return int(has_faults)


if __name__ == "__main__":
    raise SystemExit(main())
