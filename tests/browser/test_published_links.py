"""Anchors, link values and readout keys that readers may hold stay valid."""

import base64
import gzip
import json
from pathlib import Path
from urllib.parse import urlencode

import pytest
from bs4 import BeautifulSoup

pytestmark = pytest.mark.slow

PUBLISHED = json.loads(Path(__file__).with_name("published_links.json").read_text("utf-8"))


@pytest.mark.parametrize("page", PUBLISHED)
def test_every_published_anchor_and_key_is_still_there(built_site, page):
    html = BeautifulSoup((built_site / f"{page}.html").read_text("utf-8"), "html.parser")
    for anchor, published in PUBLISHED[page].items():
        figure = html.find("figure", id=anchor)
        assert figure, f"{anchor} is gone"
        for name, keys in published["controls"].items():
            control = figure.find(attrs={"name": name})
            assert control and set(keys) <= set(json.loads(control["data-keys"])), (anchor, name)
        slots = json.loads(
            gzip.decompress(base64.b64decode(figure.select_one(".lb-states").string))
        )
        readouts = BeautifulSoup("".join(slots[-1]["pool"]), "html.parser").select(".lb-readout")
        assert set(published["readouts"]) <= {item["data-key"] for item in readouts}, anchor


@pytest.mark.parametrize(
    ("page", "anchor"),
    [
        ("book/chapters/02_projection", "figure-try-to-beat-least-squares"),
        ("book/index", "figure-how-closely-should-a-model-follow-its-data"),
    ],
)
def test_a_published_link_opens_its_state(visit, page, anchor):
    last = {name: keys[-1] for name, keys in PUBLISHED[page][anchor]["controls"].items()}
    tab = visit(f"{page}.html?{urlencode({'lb-figure': anchor} | last)}#{anchor}", maths=False)
    for name, key in last.items():
        control = tab.locator(f"#{anchor} [name={name}]")
        assert json.loads(control.get_attribute("data-keys"))[int(control.input_value())] == key
