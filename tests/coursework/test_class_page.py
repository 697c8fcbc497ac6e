"""The teacher's page: its figures, and commands that really settle what they say."""

import html
import re
import shlex

import pytest

from classroom import MIDDLE, SLOPE, grade, hand_in, notebook, page_text
from linbook.cli import main

ROSTER = "id,name\n1001,Ann Lee\n1002,Bo Li\n1003,<img src=x>\n1004,Di Wu\n1005,Ed Ma\n1006,Fa Xu\n"
FILES = {
    "1001.ipynb": notebook(),
    "1002.ipynb": notebook("def slope(x, y): raise ValueError('<script>')", MIDDLE),
    "1003.ipynb": notebook("def slope(x, y): raise ValueError('<script>')"),
    "1004 a.ipynb": notebook(SLOPE),
    "1004 b.ipynb": notebook(MIDDLE),
    "1005 Ann Lee.ipynb": notebook(SLOPE, MIDDLE, "1"),
    "-it's $(mine) <b>.pdf": "%PDF",
}


@pytest.fixture
def page(tmp_path):
    roster = hand_in(tmp_path, {"my class.csv": ROSTER}) / "my class.csv"
    grade(hand_in(tmp_path / "in", FILES), tmp_path / "out", "--roster", roster)
    return tmp_path / "out" / "class.html"


def test_it_shows_the_spread_the_pass_rates_and_the_failures(page):
    text = page_text(page)
    assert "median 2, mean 2.3, from 0 to 5" in text and "5 to under 6 1 4 to under 5 0" in text
    assert "slope 0 1 of 3 33% middle 1 1.3 of 2 67% why 0 Not yet marked" in text
    assert (
        "2 failed slope, test 1 . Points on y = 2x" in text
        and "2 with ValueError: <script>" in text
    )
    assert "failed middle" not in text
    assert not re.search("<script|<img|<b>[.]pdf", page.read_text())


def test_its_commands_settle_every_decision(page):
    def commands():
        found = re.findall(r"(?s)<h3>(.*?)</div>", page.read_text())
        blocks = (re.findall(r'(?s)<pre class="command">(.*?)</pre>', block) for block in found)
        lines = (html.unescape(re.sub("<[^>]*>", "", block[-1])) for block in blocks if block)
        return list(map(shlex.split, lines))

    assert len(commands()) == 4
    for _ in range(8):
        if waiting := commands():
            assert waiting[0][0] == "linbook" and main(waiting[0][1:]) == 0
    assert "<h3>" not in page.read_text()
