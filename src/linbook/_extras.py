"""Tell a user which extra a command needs, before it imports any of that extra's tools."""

from importlib.metadata import version
from importlib.util import find_spec

from linbook._commands import BookError
from linbook.publish._project import find_checkout

_WHEEL_TOOLS = ["hatchling", "platformdirs"]
_SITE_TOOLS = [
    "jupyter_book",
    "jupytext",
    "pagefind_bin_extended",
    "sphinx_exercise",
    "sphinx_revealjs",
    "sphinx-mathjax-offline",
]
# The packages of these modules bring the rest of their extra with them.
MODULES = {
    "book": [*_WHEEL_TOOLS, *_SITE_TOOLS],
    "pdf": [*_WHEEL_TOOLS, *_SITE_TOOLS, "playwright", "pypdf"],
    "coursework": [*_WHEEL_TOOLS, "otter", "openpyxl", "psutil"],
}


def require_extra(extra: str) -> None:
    if all(map(find_spec, MODULES[extra])):
        return
    if checkout := find_checkout():
        cure = f'Run:  python -m pip install -e "{checkout.root}[{extra}]"'
    else:
        wheel = f"./linbook-{version('linbook')}-py3-none-any.whl"
        cure = f'In the wheel\'s folder, run:  python -m pip install "{wheel}[{extra}]"'
    raise BookError(f"This command needs the {extra} extra. {cure}")
