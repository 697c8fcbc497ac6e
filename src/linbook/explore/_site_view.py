"""An explorable as static HTML: the default state in plain SVG, and every state compressed."""

import base64
import gzip
import json
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from html import escape
from itertools import product

from linbook.explore import _markup as markup
from linbook.explore._frames import Field, Frame, Frames
from linbook.explore._svg import ID_PREFIX
from linbook.explore._words import WORDS

_PLAYER_WORDS = (
    *("play", "pause", "copy_link", "copied", "in_address_bar"),
    *("old_browser", "damaged", "nearest_stop", "unknown_setting"),
)


def site_html(frames: Frames, name: str, anchor: str) -> str:
    """`name` begins the ids within it. Every edition gives the same name and anchor."""
    stops = product(*(range(len(field.keys)) for field in frames.fields))
    states = {positions: _sound_frame(frames, positions) for positions in stops}
    default = states[tuple(field.start for field in frames.fields)]
    widest = markup.widest_readouts(states.values(), frames.words)
    readouts = partial(markup.readouts_html, words=frames.words, widest=widest)
    packed = _packed_states(states.values(), name, readouts)
    controls = "".join(_control_html(field, name + field.name) for field in frames.fields)
    words = {key: WORDS(key) for key in _PLAYER_WORDS}
    return (
        f'<figure class="explorable {markup.FIGURE_CLASSES}" aria-labelledby="{name}title" '
        f'id="{anchor}" data-words="{_json_attribute(words)}">'
        f'<div class="lb-title" id="{name}title">{escape(frames.title)}</div>'
        '<div class="lb-stage">'
        f"{markup.panels_html(frames.svgs(default.layers, name), frames.alt)}"
        f'<div class="lb-controls">{controls}</div>'
        '<div class="lb-footer"><div class="lb-readouts" aria-live="polite">'
        f"{readouts(default)}</div>"
        f'<div class="lb-buttons">{_button("lb-next", "next_panel") * (len(default.layers) > 2)}'
        f"{_button('lb-share', 'copy_link')}{_button('lb-reset', 'reset')}</div></div></div>"
        f'<noscript><p class="lb-caption">{escape(WORDS("no_script"))}</p></noscript>'
        f'<script type="application/gzip" class="lb-states">{packed}</script>'
        f'<figcaption class="lb-caption">{escape(frames.caption)}</figcaption></figure>'
    )


def _sound_frame(frames: Frames, positions: Sequence[int]) -> Frame:
    """A failure that the author did not foresee may be a bug, so it is never published."""
    frame = frames.frame(positions)
    if frame.fault is not None:
        frame.fault.add_note(
            f"of the explorable {frames.id!r}. Mend draw or, if this state is meant to fail, "
            "have draw call flag(ax, message) first."
        )
        raise frame.fault
    return frame


def _packed_states(states: Iterable[Frame], name: str, readouts: Callable[[Frame], str]) -> str:
    """For each panel and then the readouts: the distinct fragments, and which one each state has.

    States are in row-major order of the controls' positions.
    """
    rows = []
    for frame in states:
        layers = [layer.replace(ID_PREFIX, f"{name}{i}") for i, layer in enumerate(frame.layers)]
        rows.append([*layers, readouts(frame)])
    slots = []
    for fragments in zip(*rows, strict=True):
        pool = {fragment: i for i, fragment in enumerate(dict.fromkeys(fragments))}
        slots.append({"pool": list(pool), "byState": [pool[fragment] for fragment in fragments]})
    text = json.dumps(slots, separators=(",", ":"), ensure_ascii=False)
    return base64.b64encode(gzip.compress(text.encode(), mtime=0)).decode()


def _control_html(field: Field, element_id: str) -> str:
    start, texts = field.start, [escape(text) for text in field.texts]
    # Disabled until the player takes over, so that nothing pretends to work without it.
    common = (
        f'id="{escape(element_id)}" name="{escape(field.name)}" autocomplete="off" disabled '
        f'data-keys="{_json_attribute(field.keys)}"'
    )
    if field.is_menu:
        options = "".join(
            f'<option value="{i}"{" selected" * (i == start)}>{text}</option>'
            for i, text in enumerate(texts)
        )
        control = f"<select {common}>{options}</select>"
    else:
        play = _button("lb-play", "play") * field.plays
        control = (
            f'<output for="{escape(element_id)}" aria-live="off">{texts[start]}</output>'
            f'<span class="lb-track">{play}<input type="range" {common} min="0" '
            f'max="{len(texts) - 1}" step="1" value="{start}" aria-valuetext="{texts[start]}" '
            f'data-texts="{_json_attribute(field.texts)}"></span>'
        )
    label = f'<label for="{escape(element_id)}">{escape(field.label)}</label>'
    return f'<div class="lb-control">{label}{control}</div>'


def _button(css_class: str, key: str) -> str:
    return f'<button type="button" class="{css_class}" disabled>{escape(WORDS(key))}</button>'


def _json_attribute(value: object) -> str:
    return escape(json.dumps(value, ensure_ascii=False))
