"""A matplotlib renderer that writes compact SVG fragments in the page's own colours and font.

Figures are drawn at 720 dots an inch, so that whole numbers place a point to a tenth of a pixel.
"""

import base64
import io
from functools import lru_cache
from html import escape
from itertools import groupby
from typing import Any
from unicodedata import east_asian_width

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.image import imsave
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Transform

from linbook.explore._style import PANEL_HEIGHT, PANEL_WIDTH, THEMED

DOTS_PER_POINT = 10
WIDTH, HEIGHT = PANEL_WIDTH * DOTS_PER_POINT, PANEL_HEIGHT * DOTS_PER_POINT
ID_PREFIX = "\0"  # stands in for a prefix that each displayed copy of a panel makes unique

_Box = tuple[int, int, int, int]
Element = tuple[_Box | None, str]  # its clip, and its markup
_FLIP = Affine2D().scale(1, -1).translate(0, HEIGHT)
_FAR = 1e6
_IMAGE_PIXELS_PER_DOT = 0.15
_COMMANDS = {1: ("M", 1), 2: ("L", 1), 3: ("Q", 2), 4: ("C", 3)}  # by matplotlib's path codes
_CAPS = {"butt": "butt", "round": "round", "projecting": "square"}
_ANCHORS = {"left": ("start", 0.0), "center": ("middle", 0.5), "right": ("end", 1.0)}


class FragmentRenderer(RendererBase):
    """Collects what is drawn until `take` is called."""

    def __init__(self) -> None:
        super().__init__()
        self._elements: list[Element] = []

    def take(self) -> list[Element]:
        """What was drawn since the last call."""
        elements, self._elements = self._elements, []
        return elements

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        if gc.get_hatch():
            raise ValueError("Hatching is not supported; use a colour with alpha.")
        box, is_filled = _clip_box(gc), rgbFace is not None
        cleaned = path.cleaned(
            transform + _FLIP,
            remove_nans=True,
            clip=None if is_filled else _with_margin(box),  # cutting an outline would break a fill
            simplify=path.should_simplify and not is_filled,
            curves=True,
        )
        self._add_path(box, _path_data(cleaned), _paint(gc, rgbFace))

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        box = _clip_box(gc)
        left, top, right, bottom = _with_margin(box)
        points = (trans + _FLIP).transform(path.vertices)
        # A marker can be of any size: matplotlib passes a lone filled band as one, at the origin.
        reach = np.abs(np.nan_to_num(marker_trans.transform(marker_path.vertices))).max(initial=0)
        is_near = (points + reach >= (left, top)) & (points - reach <= (right, bottom))
        points = points[is_near.all(axis=1)]
        is_plain = rgbFace is not None and tuple(rgbFace) == tuple(gc.get_rgb())
        if marker_path is Path.unit_circle() and is_plain:
            # A round cap on a line of no length is a dot, at a tenth of the bytes.
            diameter = 2 * marker_trans.get_matrix()[0, 0] + gc.get_linewidth() * DOTS_PER_POINT
            shape = "h0"
            paint = f"{_colour('stroke', rgbFace)}stroke-width:{diameter:.0f};stroke-linecap:round"
        else:
            outline = marker_path.cleaned(marker_trans + Affine2D().scale(1, -1), curves=True)
            shape, paint = _path_data(outline, relative=True), _paint(gc, rgbFace)
        data = "".join(f"M{x} {y}{shape}" for x, y in np.rint(points).astype(int).tolist())
        self._add_path(box, data, paint)

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Text | None = None,
    ) -> None:
        if ismath:
            return super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)  # as outlines
        if not s.strip() or max(abs(x), abs(y)) > _FAR:
            return None
        # The browser's font has another width, so hold the text by the point that was aligned.
        anchor, share = _ANCHORS[mtext.get_horizontalalignment() if mtext else "left"]
        shift = share * self.get_text_width_height_descent(s, prop, False)[0]
        x, y = x + shift * np.cos(np.radians(angle)), y - shift * np.sin(np.radians(angle))
        style = f"{_colour('fill', gc.get_rgb())}font-size:{prop.get_size() * DOTS_PER_POINT:.0f}px"
        style += f";text-anchor:{anchor}" * (anchor != "start")
        style += ";font-weight:600" * (prop.get_weight() in ("bold", "semibold", 600, 700))
        style += ";font-style:italic" * (prop.get_style() != "normal")
        turn = f' transform="rotate({-angle:g} {x:.0f} {y:.0f})"' if angle else ""
        text = escape(s.replace(ID_PREFIX, ""))
        self._elements.append(
            (_clip_box(gc), f'<text x="{x:.0f}" y="{y:.0f}"{turn} style="{style}">{text}</text>')
        )
        return None

    def draw_image(
        self, gc: GraphicsContextBase, x: float, y: float, im: Any, transform: Any = None
    ) -> None:
        if im.size == 0:
            return
        png = io.BytesIO()
        imsave(png, im, format="png", origin="lower")
        height, width = np.array(im.shape[:2]) / _IMAGE_PIXELS_PER_DOT
        self._elements.append(
            (
                _clip_box(gc),
                f'<image x="{x:.0f}" y="{HEIGHT - y - height:.0f}" width="{width:.0f}" '
                f'height="{height:.0f}" href="data:image/png;base64,'
                f'{base64.b64encode(png.getvalue()).decode()}"/>',
            )
        )

    def get_image_magnification(self) -> float:
        return _IMAGE_PIXELS_PER_DOT

    def get_canvas_width_height(self) -> tuple[float, float]:
        return WIDTH, HEIGHT

    def points_to_pixels(self, points: Any) -> Any:
        return points * DOTS_PER_POINT

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        return _text_size(s, prop.copy(), ismath)

    def _add_path(self, box: _Box | None, data: str, paint: str) -> None:
        if data and paint:
            self._elements.append((box, f'<path d="{data}" style="{paint}"/>'))


def fragment(elements: list[Element], name: str) -> str:
    """`name` tells this fragment's ids from others'."""
    boxes = list(dict.fromkeys(box for box, _ in elements if box))
    parts = [
        f'<clipPath id="{ID_PREFIX}{name}{i}"><rect x="{left}" y="{top}" '
        f'width="{right - left}" height="{bottom - top}"/></clipPath>'
        for i, (left, top, right, bottom) in enumerate(boxes)
    ]
    for box, run in groupby(elements, key=lambda element: element[0]):
        body = "".join(markup for _, markup in run)
        if box:
            body = f'<g clip-path="url(#{ID_PREFIX}{name}{boxes.index(box)})">{body}</g>'
        parts.append(body)
    return "".join(parts)


@lru_cache(maxsize=4096)
def _text_size(text: str, font: FontProperties, is_math: Any) -> tuple[float, float, float]:
    # The browser draws the text, in any script. Here a letter that the font lacks is one em wide.
    glyph_of = get_font(findfont(font)).get_char_index
    has_wide = any(east_asian_width(c) in "WF" for c in text)
    text = text if is_math else "".join(c if glyph_of(ord(c)) else "—" for c in text)
    width, height, descent = text_to_path.get_text_width_height_descent(text, font, is_math)
    if has_wide:  # it fills a square of one em, an eighth of which is below the baseline
        ascent = max(height - descent, 7 / 8 * font.get_size())
        descent = max(descent, font.get_size() / 8)
        height = ascent + descent
    return width * DOTS_PER_POINT, height * DOTS_PER_POINT, descent * DOTS_PER_POINT


def _clip_box(gc: GraphicsContextBase) -> _Box | None:
    if (rectangle := gc.get_clip_rectangle()) is None:
        return None
    left, bottom, right, top = map(round, rectangle.extents)
    return left, HEIGHT - top, right, HEIGHT - bottom


def _with_margin(box: _Box | None) -> _Box:
    left, top, right, bottom = box or (0, 0, WIDTH, HEIGHT)
    margin = 5 * DOTS_PER_POINT  # a thick line just outside may still reach in
    return left - margin, top - margin, right + margin, bottom + margin


def _path_data(path: Path, *, relative: bool = False) -> str:
    """SVG path commands; if `relative`, measured from wherever the pen stands."""
    points = np.rint(np.clip(np.nan_to_num(path.vertices), -_FAR, _FAR)).astype(int).tolist()
    codes = np.asarray(path.codes).tolist()
    if not {2, 3, 4} & set(codes):
        return ""
    parts, pen, subpath_start, i = [], [0, 0], [0, 0], 0
    while i < len(codes) and codes[i] != Path.STOP:
        if codes[i] == Path.CLOSEPOLY:
            parts.append("z")
            pen, i = subpath_start, i + 1
            continue
        letter, count = _COMMANDS[codes[i]]
        if letter == "M":
            subpath_start = points[i]
        # Steps are shorter to write than positions, and compress better.
        steps = " ".join(f"{x - pen[0]} {y - pen[1]}" for x, y in points[i : i + count])
        parts.append((letter.lower() if parts or relative else letter) + steps)
        pen, i = points[i + count - 1], i + count
    return "".join(parts).replace(" -", "-")


def _paint(gc: GraphicsContextBase, face: Any) -> str:
    """The style of a path. The style sheet supplies no fill, no stroke and round joins."""
    style = ""
    if face is not None:
        style += _colour("fill", (*face[:3], gc.get_alpha()) if gc.get_forced_alpha() else face)
    if gc.get_linewidth() > 0 and gc.get_rgb()[3] > 0:
        style += _colour("stroke", gc.get_rgb())
        style += f"stroke-width:{gc.get_linewidth() * DOTS_PER_POINT:.0f};"
        if gc.get_capstyle() != "butt":
            style += f"stroke-linecap:{_CAPS[gc.get_capstyle()]};"
        if (dashes := gc.get_dashes()[1]) is not None:
            lengths = " ".join(f"{length * DOTS_PER_POINT:.0f}" for length in np.ravel(dashes))
            style += f"stroke-dasharray:{lengths};"
    return style.rstrip(";")


def _colour(role: str, rgba: Any) -> str:
    alpha = rgba[3] if len(rgba) > 3 else 1.0
    if alpha == 0:
        return ""
    code = "#" + "".join(f"{round(channel * 255):02x}" for channel in rgba[:3])
    return f"{role}:{THEMED.get(code, code)};" + f"{role}-opacity:{alpha:.2g};" * int(alpha < 1)
