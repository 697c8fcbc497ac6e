"""The definition of a figure with controls."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import Any

from linbook._display import Bundle, is_site_build, localised, with_messages
from linbook._language import ENGLISH, Language, current_language, languages
from linbook.explore import _markup as markup
from linbook.explore._controls import MOST_STATES, Choice, Control, Slider
from linbook.explore._frames import Field, Frame, Frames
from linbook.explore._ids import checked_id, id_from_title
from linbook.explore._panel import checked_panel_count
from linbook.explore._scene import Readouts, Scene
from linbook.explore._site_view import site_html
from linbook.explore._vocabulary import Vocabulary

_Drawer = Callable[[tuple[int, ...]], dict[Language, Frame]]


class Explorable:
    """A figure with controls. End a cell with it to show it.

    Parameters
    ----------
    title : a few words above the figure.
    controls : each `Slider` or `Choice`, under the keyword by which `draw` receives its value.
        They may combine into 1,000 states at most.
    setup : `setup(*axes)` fixes limits and labels, and draws what never changes.
    draw : `draw(*axes, **values)` adds the artists of one state, and returns a dict of named
        readouts (numbers or text) or None. Equal values must give equal pictures.
    caption : the figure's point.
    alt : the picture in words, for someone who cannot see it; if left out, the caption.
    panels : the number of axes, 1 to 4. They sit side by side, and stack on a narrow screen.
    id : the figure's name in links, such as "learning-rate". If it is left out, it is made from
        the title, and a new title then breaks the links that readers have copied.
    labels : the words to show for a key. The keys are the readouts' names and text values, the
        menus' values, and the texts beside the sliders. One with no label is shown as it is.
    """

    def __init__(
        self,
        *,
        title: str,
        controls: Mapping[str, Slider | Choice],
        setup: Callable[..., object],
        draw: Callable[..., Readouts | None],
        caption: str,
        alt: str | None = None,
        panels: int = 1,
        id: str | None = None,
        labels: Mapping[str, str] | None = None,
    ) -> None:
        self.title = markup.checked_text("title", title)
        self.id = id_from_title(self.title) if id is None else checked_id(id)
        self.caption = markup.checked_text("caption", caption)
        self.alt = markup.checked_text("alt", alt or caption)
        self.controls = _checked_controls(controls)
        self.labels = _checked_labels({} if labels is None else labels, self.controls)
        self._setup, self._draw, self._panel_count = setup, draw, checked_panel_count(panels)
        self._vocabulary = Vocabulary(self.caption, self.alt, draw)
        _check_signature("setup", setup, panels, [])
        _check_signature("draw", draw, panels, list(controls))

    def readouts(self, **values: Any) -> dict[str, Any]:
        """The readouts of one state, unrounded. Controls that are not named keep their defaults."""
        return self._drawn([ENGLISH], self._positions(**values))[ENGLISH].readouts

    def _positions(self, **values: Any) -> list[int]:
        if unknown := values.keys() - self.controls.keys():
            raise ValueError(f"No control is called {min(unknown)!r}: {list(self.controls)}.")
        return [
            control._position(values[name]) if name in values else control._start
            for name, control in self.controls.items()
        ]

    @cached_property
    def _scene(self) -> Scene:
        return Scene(self._setup, self._draw, self._panel_count, self.labels, self._vocabulary)

    def _drawn(self, spoken: Sequence[Language], positions: Sequence[int]) -> dict[Language, Frame]:
        chosen = zip(self.controls.items(), positions, strict=True)
        settings = {name: control.values[i] for (name, control), i in chosen}
        return self._scene.frames(settings, spoken)

    def _frame(self, positions: Sequence[int]) -> Frame:
        return self._drawn([current_language()], positions)[current_language()]

    def _words(self, key: str, role: str) -> str:
        """A key with no label stands for itself."""
        return self._vocabulary.say(self.labels.get(key, key), role)

    def _frames(self, drawer: _Drawer | None = None) -> Frames:
        """What a view is given. The words are looked up now, as the figure is shown."""
        language, say = current_language(), self._vocabulary.say
        fields = [
            Field(
                name=name,
                label=say(control.label, "control"),
                keys=control._keys,
                texts=[self._words(key, "control value") for key in control._keys],
                start=control._start,
                is_menu=isinstance(control, Choice),
                plays=isinstance(control, Slider) and control._play,
            )
            for name, control in self.controls.items()
        ]
        return Frames(
            id=self.id,
            title=say(self.title, "title"),
            caption=say(self.caption, "caption"),
            alt=say(self.alt, "alt"),
            fields=fields,
            language=language,
            words=self._words,
            frame=(lambda at: drawer(tuple(at))[language]) if drawer else self._frame,
            svgs=self._scene.svgs,
        )

    def _for_the_site(self) -> tuple[Bundle, dict[str, Any]]:
        name, anchor = markup.unique_name(), markup.anchor(self.id)
        drawer = cache(partial(self._drawn, languages()))

        def render() -> Bundle:
            frames = self._frames(drawer)
            return {"text/html": site_html(frames, name, anchor), "text/plain": frames.alt}

        return with_messages(localised(render), self._vocabulary.messages(self.id))

    def _ipython_display_(self) -> None:
        from IPython.display import display

        if is_site_build():
            data, metadata = self._for_the_site()
            display(data, metadata=metadata, raw=True)
        else:
            from linbook.explore._notebook_view import NotebookView  # ipywidgets is slow to load

            display(NotebookView(self._frames()).widget)


def _checked_controls(controls: Mapping[str, Slider | Choice]) -> dict[str, Slider | Choice]:
    if not isinstance(controls, Mapping) or not all(
        isinstance(control, Control) for control in controls.values()
    ):
        raise TypeError('controls must be a dict such as {"eta": Slider("Rate", [0.1, 0.2])}.')
    if not controls:
        raise ValueError("An explorable needs a control; for a figure with none, use Still.")
    sizes = [len(control.values) for control in controls.values()]
    if math.prod(sizes) > MOST_STATES:
        raise ValueError(
            f"Too many states: {' × '.join(map(str, sizes))} = {math.prod(sizes):,}, and the "
            f"limit is {MOST_STATES:,}. Give the controls fewer values."
        )
    return dict(controls)


def _checked_labels(labels: Mapping[str, str], controls: Mapping[str, Control]) -> dict[str, str]:
    if not isinstance(labels, Mapping) or not all(isinstance(key, str) for key in labels):
        raise TypeError('labels must be a dict such as {"loss": "Mean loss"}.')
    checked = {key: markup.checked_text(f"label for {key!r}", labels[key]) for key in labels}
    for control in controls.values():
        if len({checked.get(key, key) for key in control._keys}) < len(control._keys):
            raise ValueError(f"The labels show two values of {control.label!r} alike.")
    return checked


def _check_signature(
    role: str, function: Callable[..., Any], panels: int, names: list[str]
) -> None:
    try:
        inspect.signature(function).bind(*[None] * panels, **dict.fromkeys(names))
    except TypeError as error:
        arguments = ", ".join([f"ax{i + 1}" for i in range(panels)] + names)
        raise TypeError(f"{role} must be a function of ({arguments}): {error}.") from None
