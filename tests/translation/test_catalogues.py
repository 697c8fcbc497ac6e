"""What an English edit does to a catalogue, to the report, and to the translated page."""

import polib
import pytest

from linbook._commands import BookError
from linbook._language import find_language
from linbook.publish._editions import page_catalogue, read_edition
from linbook.translation._report import report, update
from linbook.translation._sources import page_sources
from small_book import small_book, translate

ZH = find_language("zh")
FILE = "book/chapters/06_test.md"
ENGLISH = """\
# 6. Ridge

The penalty makes the
weights of the model shorter.

| Name | $w$ |
|---|---|
| Least squares | 2 |

$$
w_{\\text{new}} = 0 \\text{ if } \\text{RSS} = 0
$$
"""
CHINESE = {
    "Front": "首页",
    "6. Ridge": "6. 岭回归",
    "The penalty makes the weights of the model shorter.": "惩罚项使权重变短。",
    "| Name | $w$ |": "| 名称 | $w$ |",
    "| Least squares | 2 |": "| 最小二乘 | 2 |",
    "\\text{ if }": "\\text{ 若 }",
}


@pytest.fixture
def project(tmp_path):
    project = small_book(tmp_path, c06=ENGLISH)
    translate(project, ZH, CHINESE)
    return project


def edit(project, old, new):
    path = project.root / FILE
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def listed(project):
    return [line.split("  ")[1:3] for line in report(page_sources(project, ZH), ZH)][1:]


def chapter(project):
    return read_edition(project, ZH)[1].text


def test_a_page_is_translated_but_for_its_symbols(project):
    assert listed(project) == []
    assert chapter(project).split("\n\n") == [
        "# 6. 岭回归",
        "惩罚项使权重变短。",
        "| 名称 | $w$ |\n|---|---|\n| 最小二乘 | 2 |",
        "$$\nw_{\\text{new}} = 0 \\text{ 若 } \\text{RSS} = 0\n$$\n",
    ]


def test_wrapping_a_paragraph_anew_makes_nothing_stale(project):
    edit(project, "makes the\nweights", "makes\nthe weights")
    assert listed(project) == [] and "惩罚项" in chapter(project)


def test_an_edit_is_listed_with_its_line_and_shown_in_english_with_a_mark(project):
    edit(project, "shorter.", "smaller.")
    edit(project, "| 2 |", "| 2 |\n| Lasso | 0 |")
    assert listed(project) == [["stale", f"{FILE}:3"], ["missing", f"{FILE}:9"]]
    text = chapter(project)
    assert "model smaller. 〔待译〕" in text and "| Lasso | 0 〔待译〕 |" in text
    assert "变短" not in text and "最小二乘" in text


def test_an_update_keeps_the_old_words_for_the_translator_and_is_still_stale(project):
    for old, new in ("shorter.", "smaller."), ("smaller.", "small."):
        edit(project, old, new)
        update(page_sources(project, ZH), ZH)
    path = page_catalogue(project, FILE.removesuffix(".md"), ZH)
    (entry,) = polib.pofile(str(path)).fuzzy_entries()
    assert (entry.msgid[-6:], entry.previous_msgid[-8:]) == ("small.", "shorter.")
    assert entry.msgstr == "惩罚项使权重变短。"
    assert listed(project) == [["stale", f"{FILE}:3"]] and "变短" not in chapter(project)


def test_the_translation_of_a_deleted_passage_is_kept_until_the_passage_returns(project):
    edit(project, "| Least squares | 2 |\n", "")
    update(page_sources(project, ZH), ZH)
    assert [kind for kind, _ in listed(project)] == ["unused"]
    (project.root / FILE).write_text(ENGLISH, encoding="utf-8")
    update(page_sources(project, ZH), ZH)
    assert listed(project) == [] and "最小二乘" in chapter(project)


def test_a_changed_number_is_listed(project):
    translate(project, ZH, CHINESE | {"| Least squares | 2 |": "| 最小二乘 | 3 |"})
    assert listed(project) == [["unequal", f"{FILE}:8"]] * 2


def test_a_translation_that_changes_the_structure_names_its_catalogue(project):
    english = "The penalty makes the weights of the model shorter."
    translate(project, ZH, CHINESE | {english: "## 惩罚项"})
    with pytest.raises(BookError, match=r"06_test\.po.*06_test\.md:3"):
        chapter(project)


@pytest.mark.parametrize("read", [listed, chapter])
@pytest.mark.parametrize("data", [b"not a catalogue", 'msgid "a"\nmsgstr "岭"'.encode("gbk")])
def test_a_damaged_catalogue_is_named(project, read, data):
    page_catalogue(project, FILE.removesuffix(".md"), ZH).write_bytes(data)
    with pytest.raises(BookError, match=r"06_test\.po is not a gettext catalogue in UTF-8"):
        read(project)


def test_a_catalogue_saved_by_notepad_is_read(project):
    path = page_catalogue(project, FILE.removesuffix(".md"), ZH)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert listed(project) == [] and "惩罚项使权重变短。\n" in chapter(project)
