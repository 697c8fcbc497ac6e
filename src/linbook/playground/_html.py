"""The HTML that the site and the notebook share. Its controls are off until the script starts."""

import json
from dataclasses import asdict, dataclass
from html import escape
from typing import Any

import numpy as np

from linbook.explore import _markup as markup
from linbook.maths._arrays import Matrix
from linbook.playground._fits import Fit, fit
from linbook.playground._models import KINDS, Model
from linbook.playground._picture import MARKS, axis_words, picture
from linbook.playground._plane import BOX, MOST_POINTS, Plane
from linbook.playground._words import WORDS

_MOST_READOUTS = max(len(kind.readouts) for kind in KINDS.values())
_CLASS_SIGNS = "●▲"


@dataclass(frozen=True, eq=False)
class State:
    """All that the reader can change."""

    points: Matrix
    models: tuple[Model, ...]
    selected: int

    def plain(self) -> dict[str, Any]:
        models = list(map(asdict, self.models))
        return {"points": self.points.tolist(), "models": models, "selected": self.selected}


def specification(plane: Plane, start: State) -> dict[str, Any]:
    """All that the script is told."""
    classifies = start.models[0].kind.classifies
    return {
        "start": start.plain(),
        "classifies": classifies,
        "kinds": {name: asdict(k) for name, k in KINDS.items() if k.classifies == classifies},
        "limits": plane.limits.tolist(),
        "steps": [np.diff(plane.ticks(axis))[0] / 20 for axis in (0, 1)],  # of an arrow key
        "box": BOX,
        "marks": MARKS,
        "signs": _CLASS_SIGNS,
        "most": MOST_POINTS,
        "words": WORDS.as_dict(),
    }


def playground_html(
    plane: Plane, start: State, *, anchor: str | None, title: str, caption: str, alt: str
) -> str:
    """Only the site gives an anchor, and only with one can a state be shared."""
    fits = [fit(model, start.points, start.selected, plane) for model in start.models]
    spec = specification(plane, start)
    cards = [_card(place, spec, start, fits) for place in (0, 1)]
    data = json.dumps(spec, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    named = f' id="{escape(anchor)}"' if anchor else ""
    return (
        f'<figure class="playground {markup.FIGURE_CLASSES}"{named} aria-label="{escape(title)}" '
        'data-lm-suppress-shortcuts="true">'  # or JupyterLab would take the keys
        f'<div class="lb-title">{escape(title)}</div><div class="pg-body">'
        f'{_toolbar(spec["classifies"])}<div class="pg-stage">'
        f"{picture(plane, start.points, start.selected, fits, alt)}"
        '<p class="pg-notice" role="alert"></p></div>'
        f"<div>{_point_editor(spec['classifies'], start)}</div>"
        f'<div class="pg-cards">{"".join(cards)}</div></div>'
        f'<div class="pg-footer"><p class="pg-help"><span>{_text("pointer_help")}</span>'
        f"<span>{_text('keyboard_help')}</span></p>{_button('copy_link') if anchor else ''}</div>"
        '<p class="pg-spoken" role="status"></p>'
        f'<noscript><p class="lb-caption">{_text("no_script")}</p></noscript>'
        f'<script type="application/json" class="pg-spec">{data}</script>'
        + (f'<figcaption class="lb-caption">{escape(caption)}</figcaption>' if caption else "")
        + "</figure>"
    )


def _toolbar(classifies: bool) -> str:
    choices = "".join(
        f'<button type="button" data-class="{label}" aria-pressed="{str(label == 0).lower()}" '
        f'aria-label="{_text("class", label=label)}" disabled><i>{sign}</i> {label}</button>'
        for label, sign in enumerate(_CLASS_SIGNS)
    )
    group = f'<span class="pg-classes" role="group" aria-label="{_text("new_class")}">'
    return (
        f'<div class="pg-toolbar">{_button("add", "add_name")}'
        + f"{group}{choices}</span>" * classifies
        + f"{_button('undo')}{_button('reset')}{_button('clear')}</div>"
    )


def _point_editor(classifies: bool, start: State) -> str:
    chosen = start.points[start.selected : start.selected + 1, :2]
    values = [f"{value:g}" for value in chosen.ravel()] or ["", ""]
    fields = "".join(
        f'<label>{escape(axis)} <input type="number" step="any" value="{value}" '
        'autocomplete="off" disabled></label>'
        for axis, value in zip(axis_words(classifies), values, strict=True)
    )
    name = _text("selected", number=start.selected + 1) * len(chosen)
    swap = _button("swap", "swap_name") * classifies
    return f'<div class="pg-editor"><b>{name}</b>{fields}{swap}{_button("remove")}</div>'


def _card(place: int, spec: dict[str, Any], start: State, fits: list[Fit]) -> str:
    """Every card has every part, so that the script need only fill or hide them."""
    is_used = place < len(fits)
    model, found = (start.models[place], fits[place]) if is_used else (start.models[0], Fit())
    kind, name = model.kind, _text(["first_model", "second_model"][place])
    options = f'<option value="">{_text("no_model")}</option>' * place + "".join(
        f'<option value="{key}"{" selected" * (is_used and key == model.name)}>'
        f"{_text(key)}</option>"
        for key in spec["kinds"]
    )
    rows = [
        f'<div data-key="{key}"><dt>{_text(key)}</dt>'
        f"<dd>{_readout_text(key, found.readouts.get(key))}</dd></div>"
        for key in kind.readouts
    ]
    rows += ["<div hidden><dt></dt><dd></dd></div>"] * (_MOST_READOUTS - len(rows))
    return (
        f'<div class="pg-card pg-{["first", "second"][place]}" role="group" aria-label="{name}">'
        f'<div class="pg-choice"><select aria-label="{name}" autocomplete="off" disabled>'
        f'{options}</select></div><div class="pg-details"{" hidden" * (not is_used)}>'
        f'<div class="pg-settings"><div class="pg-setting"{" hidden" * (not kind.setting)}>'
        f"<span>{_text(kind.setting) if kind.setting else ''} = <b>{model.setting:g}</b></span>"
        f'<input type="range" max="{max(len(kind.stops) - 1, 0)}" autocomplete="off" disabled '
        f'value="{kind.stops.index(model.setting) if kind.stops else 0}" '
        f'aria-label="{_text(f"{kind.setting}_name") if kind.setting else ""}"></div>'
        f'<label class="pg-balance"{" hidden" * (not kind.balance)}><input type="checkbox" '
        f'autocomplete="off" disabled{" checked" * model.balanced}> '
        f"<span>{_text(kind.balance) if kind.balance else ''}</span></label></div>"
        f'<dl>{"".join(rows)}</dl><p class="pg-note" data-case="{found.case or ""}" '
        f'data-drawn="{str(found.theta is not None).lower()}">'
        f"{_text(found.case or f'{model.name}_key')}</p></div></div>"
    )


def _readout_text(key: str, value: Any) -> str:
    if value is None:
        return "–"
    if key == "errors":
        return ", ".join(f"{sign} {n}" for sign, n in zip(_CLASS_SIGNS, value, strict=True))
    if key == "weights":
        return ", ".join(_decimal(weight, 2) for weight in value)
    return str(value) if key == "support_vectors" else _decimal(value, 3)


def _decimal(value: float, places: int) -> str:
    return f"{value:z.{0 if abs(value) >= 100 else places}f}".replace("-", "−")


def _button(key: str, name: str | None = None) -> str:
    label = f' aria-label="{_text(name)}"' if name else ""
    return f'<button type="button" data-action="{key}"{label} disabled>{_text(key)}</button>'


def _text(key: str, **fields: object) -> str:
    return escape(WORDS(key, **fields))
