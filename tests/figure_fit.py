"""Whether the texts of a published figure fit, in every state, judged from its SVG alone."""

import base64
import gzip
import json
import re
from functools import cache
from html import unescape
from itertools import combinations

from matplotlib.font_manager import FontProperties
from matplotlib.transforms import Affine2D, Bbox

from linbook.explore._svg import DOTS_PER_POINT, HEIGHT, WIDTH, FragmentRenderer

_FIGURE = re.compile(r'<figure class="(?:explorable|still) .*?</figure>', re.S)
_PANEL = re.compile(r'<svg class="lb-panel".*?</svg>', re.S)
_AROUND_LAYER = re.compile(r'(.*?)<g class="lb-layer">((?:<g .*?</g>|.)*?)</g>(.*)', re.S)
_TEXT = re.compile(
    r'<text x="(\S+)" y="(\S+)"(?: transform="rotate\((\S+)[^"]*")? style="([^"]*)">([^<]*)'
)
_SLACK = 1.5 * DOTS_PER_POINT


def figures_in(html):
    return _FIGURE.findall(html)


def new_misfits(english, translated):
    """What is clipped or overlaps, in each picture that has more such faults than in English."""
    found = set()
    for ours, theirs in zip(_pictures(english), _pictures(translated), strict=True):
        for before, after in set(zip(ours, theirs, strict=True)):
            if before != after:
                for check in _clipped, _overlapping:
                    if len(faults := check(after)) > len(check(before)):
                        found |= faults - check(before)
    return sorted(found)


def _pictures(figure):
    """For each panel, the texts of each state."""
    packed = re.search(r'class="lb-states">([^<]*)', figure)
    slots = json.loads(gzip.decompress(base64.b64decode(packed[1]))) if packed else []
    for i, panel in enumerate(_PANEL.findall(figure)):
        if not slots:
            yield [tuple(_TEXT.findall(panel))]
            continue
        background, _, legend = _AROUND_LAYER.match(panel).groups()
        fixed = _TEXT.findall(background + legend)
        pool = [(*fixed, *_TEXT.findall(layer)) for layer in slots[i]["pool"]]
        yield [pool[index] for index in slots[i]["byState"]]


def _clipped(texts):
    return {
        f"“{unescape(text[-1])}” is clipped"
        for text in texts
        for left, top, right, bottom in [_box(*text)]
        if left < 0 or top < 0 or right > WIDTH or bottom > HEIGHT
    }


def _overlapping(texts):
    return {
        f"“{unescape(one[-1])}” overlaps “{unescape(other[-1])}”"
        for one, other in combinations(texts, 2)
        for a, b in [(_box(*one), _box(*other))]
        if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
    }


@cache
def _box(x, y, angle, style, text):
    size = float(re.search(r"font-size:(\d+)", style)[1]) / DOTS_PER_POINT
    font = FontProperties(
        family="DejaVu Sans", size=size, weight="bold" if "weight" in style else "normal"
    )
    measure = FragmentRenderer().get_text_width_height_descent
    width, height, descent = measure(unescape(text), font, False)
    left = -width * (0.5 if "middle" in style else 1 if "anchor:end" in style else 0)
    place = Affine2D().rotate_deg(float(angle or 0)).translate(float(x), float(y))
    corners = Bbox.from_bounds(left, descent - height, width, height).corners()
    points = place.transform(corners)
    return (*(points.min(axis=0) + _SLACK).tolist(), *(points.max(axis=0) - _SLACK).tolist())
