"""Start the machine's own Chromium, for the PDF, the browser tests and the benchmarks."""

import os
import shutil

from playwright.sync_api import Browser, Playwright

from linbook._commands import BookError

SETTING = "LINBOOK_CHROMIUM"
MISSING = f"Chromium was not found: put it on PATH, or set {SETTING} to its executable."
_NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"]
# Chrome's installers for Windows and macOS leave it off PATH.
_USUAL_PLACES = [
    "${PROGRAMFILES}/Google/Chrome/Application/chrome.exe",
    "${LOCALAPPDATA}/Google/Chrome/Application/chrome.exe",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
]


def find_chromium() -> str | None:
    chosen = os.environ.get(SETTING)
    names = [chosen] if chosen else [*_NAMES, *map(os.path.expandvars, _USUAL_PLACES)]
    return next(filter(None, map(shutil.which, names)), None)


def launch(playwright: Playwright) -> Browser:
    if (path := find_chromium()) is None:
        raise BookError(MISSING)
    return playwright.chromium.launch(
        executable_path=path, args=["--disable-gpu", "--disable-quic"]
    )
