"""The definition of a playground, and its points as Python sees them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from linbook._display import Bundle, is_site_build, localised
from linbook._language import translated
from linbook.explore import _markup as markup
from linbook.explore._ids import checked_id, id_from_title
from linbook.maths._arrays import Matrix
from linbook.playground._fits import fit
from linbook.playground._html import State, playground_html
from linbook.playground._models import Model, ModelChoice, checked_models
from linbook.playground._plane import Plane, checked_points
from linbook.playground._words import WORDS

if TYPE_CHECKING:
    from linbook.playground._widget import PlaygroundWidget

_anchors_on_page: Counter[str] = Counter()


class Playground:
    """Points to add, drag and remove, with one or two fits that follow. End a cell with it.

    In a notebook, `X`, `y` and `models` follow what you do to the picture, and the picture
    follows what you assign to them.

    Parameters
    ----------
    X, y : the starting points, 300 at most and within ±1,000; by default, none. A regression has
        one feature. A classifier has two, and the classes 0 and 1.
    models : one model, or a list of two. The regressions are "least_squares", "ridge" and
        "huber", and the classifiers are "logistic", "lda" and "svm". A dict also gives settings,
        as in `{"model": "svm", "l2": 0.1, "balanced": True}`. Huber's setting is `delta`.
    limits : `((left, right), (bottom, top))`. By default `((0, 10), (0, 8))`, or whatever holds
        the starting points if that does not.
    selected : the row that the readouts of a single point describe at first.
    title, caption : a few words above the playground, and its point.
    alt : the starting picture in words, for someone who cannot see it.
    id : its name in links; by default, made from the title.

    Attributes
    ----------
    X, y : copies of the present points, which cannot be edited in place. Assign a whole array,
        or call `move` or `set_points`.
    models : the present models, as dicts. A regression cannot become a classifier.
    """

    def __init__(
        self,
        X: ArrayLike | None = None,
        y: ArrayLike | None = None,
        *,
        models: ModelChoice | Sequence[ModelChoice] = "least_squares",
        limits: ArrayLike | None = None,
        selected: int = -1,
        title: str = WORDS.english["title"],
        caption: str | None = None,
        alt: str = WORDS.english["alt"],
        id: str | None = None,
    ) -> None:
        self.title, self.alt = markup.checked_text("title", title), markup.checked_text("alt", alt)
        self.caption = "" if caption is None else markup.checked_text("caption", caption)
        self.id = id_from_title(self.title) if id is None else checked_id(id)
        chosen = checked_models(models)
        self._classifies = chosen[0].kind.classifies
        points = checked_points(X, y, self._classifies)
        self._plane = Plane.around(points[:, :2]) if limits is None else Plane.within(limits)
        self._plane.check_holds(points[:, :2])
        row = _checked_row(selected, len(points)) if len(points) else 0
        self._start = self._state = State(points, chosen, row)
        self._widget: PlaygroundWidget | None = None

    @property
    def X(self) -> Matrix:
        return _frozen(self._state.points[:, :-1], float)

    @X.setter
    def X(self, X: ArrayLike) -> None:
        self.set_points(X, self.y)

    @property
    def y(self) -> np.ndarray:
        return _frozen(self._state.points[:, -1], int if self._classifies else float)

    @y.setter
    def y(self, y: ArrayLike) -> None:
        self.set_points(self.X, y)

    @property
    def models(self) -> tuple[dict[str, Any], ...]:
        return tuple(model.as_choice() for model in self._state.models)

    @models.setter
    def models(self, models: ModelChoice | Sequence[ModelChoice]) -> None:
        chosen = checked_models(models)
        if chosen[0].kind.classifies != self._classifies:
            raise ValueError(f"{chosen[0].name} needs other points. Make a new Playground for it.")
        self._show(replace(self._state, models=chosen))

    def set_points(self, X: ArrayLike, y: ArrayLike) -> None:
        """Replace all the points."""
        points = checked_points(X, y, self._classifies)
        self._plane.check_holds(points[:, :2])
        selected = max(min(self._state.selected, len(points) - 1), 0)
        self._show(replace(self._state, points=points, selected=selected))

    def move(self, row: int, to: ArrayLike) -> None:
        """Select a point, and put it at a place in the plot, such as `(9, 1)`."""
        points, row = self._state.points.copy(), _checked_row(row, len(self._state.points))
        if np.shape(to) != (2,):
            raise ValueError(f"A place is two numbers, such as (9, 1), not {to!r}.")
        points[row, :2] = to
        self.set_points(points[:, :-1], points[:, -1])
        self._show(replace(self._state, selected=row))

    def readouts(self) -> list[dict[str, Any]]:
        """Each model's readouts, unrounded, and None where undefined. "case" names a degeneracy."""
        state, readouts = self._state, []
        for model in state.models:
            found = fit(model, state.points, state.selected, self._plane)
            numbers = {key: found.readouts.get(key) for key in model.kind.readouts}
            readouts.append({**numbers, "case": found.case})
        return readouts

    def _show(self, state: State) -> None:
        self._state = state
        if self._widget is not None:
            self._widget.state = state.plain()

    def _follow(self, change: dict[str, Any]) -> None:
        plain = change["new"]
        points = np.array(plain["points"], dtype=float).reshape(-1, 2 + self._classifies)
        models = tuple(Model(**model) for model in plain["models"])
        self._state = State(points, models, plain["selected"])

    def _bundle(self, start: State, anchor: str | None) -> Bundle:
        keys = "title", "caption", "alt"
        texts = {key: translated(getattr(self, key), WORDS.domain) for key in keys}
        html = playground_html(self._plane, start, anchor=anchor, **texts)
        return {"text/html": html, "text/plain": texts["alt"]}

    def _ipython_display_(self) -> None:
        from IPython.display import display

        if is_site_build():
            _anchors_on_page[self.id] += 1
            copy = f"--{n}" if (n := _anchors_on_page[self.id]) > 1 else ""
            anchor = f"playground-{self.id}{copy}"
            data, metadata = localised(lambda: self._bundle(self._state, anchor))
            display(data, metadata=metadata, raw=True)
            return
        if self._widget is None:
            from linbook.playground._widget import PlaygroundWidget  # ipywidgets is slow to load

            self._widget = PlaygroundWidget(state=self._state.plain())
            self._widget.observe(self._follow, "state")
        self._widget.html = self._bundle(self._start, None)["text/html"]
        display(self._widget)


def _checked_row(row: int, count: int) -> int:
    if isinstance(row, bool) or not isinstance(row, Integral) or not -count <= row < count:
        raise ValueError(f"There is no row {row!r} among the {count} points.")
    return int(row) % count


def _frozen(values: np.ndarray, dtype: type) -> np.ndarray:
    copy: np.ndarray = values.astype(dtype)
    copy.flags.writeable = False  # an edit in place would never reach the picture
    return copy
