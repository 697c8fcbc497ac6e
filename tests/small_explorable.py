from linbook.explore import Explorable, Slider
from linbook.explore._notebook_view import NotebookView


def _setup(ax):
    ax.set(xlim=(0, 1), ylim=(0, 4))


def _draw(ax, a):
    ax.plot([0, 1], [0, a])
    return {"Twice": 2 * a}


def explorable(**changes):
    """A line whose slope is the slider `a`, with any part of the definition replaced."""
    definition = {
        "title": "A line",
        "controls": {"a": Slider("Slope", [1, 2, 3], 2)},
        "setup": _setup,
        "draw": _draw,
        "caption": "It tilts.",
    }
    return Explorable(**definition | changes)


def on_site(figure):
    return figure._for_the_site()[0]["text/html"]


def in_notebook(figure):
    return NotebookView(figure._frames())
