import os
import subprocess
import sys
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup

from book_pages import PROJECT
from linbook._commands import BookError
from linbook.publish._editions import page_messages
from linbook.publish._notebooks import export_notebooks
from linbook.publish._pages import Page
from linbook.publish._project import Project
from linbook.publish.slides._equations import chosen_rows, without_last_mark
from linbook.publish.slides._site import write_decks
from small_book import small_book

CHAPTER = """\
# 6. Test

## The hat

(by-hand)=
$$
\\begin{aligned} a &= b, \\\\ &= \\begin{pmatrix} 1 \\\\ 2 \\end{pmatrix}. \\end{aligned}
$$

(the-box)=
```{note}
See {eq}`first`.

(in-a-box)=
$$ c < d. $$
```

$$ e $$ (first)

(the-table)=
| Head |
|---|
| Foot |

```{code-cell} ipython3
:label: code-two
def one():
    return 1
def two():
    return 2
print(one() + two())
```

```{code-cell} ipython3
:tags: [remove-cell]
:label: code-hidden
pass
```

```{exercise}
:label: add
Add.
```

```{solution-start} add
```

$$ f $$ (secret)

```{solution-end}
```
"""
PAGE = Page.from_text("book/chapters/06_test", CHAPTER)
BUILT = """<head></head><article><div id="code-two"><div class="cell_input"><pre>def one():
    return 1
def two():
    return 2
</pre></div></div></article>"""


def take(label, *options):
    return "\n".join([f"```{{take}} {label}", *options, "```\n"])


@pytest.fixture
def project(tmp_path):
    """With the least of a built chapter."""
    (tmp_path / "book/slides").mkdir(parents=True)
    (tmp_path / "book/references.bib").touch()
    project = Project(tmp_path)
    (project.site / "book/chapters").mkdir(parents=True)
    (project.site / "book/chapters/06_test.html").write_text(BUILT, encoding="utf-8")
    return project


def slides(project, text):
    (project.root / "book/slides/06_test.md").write_text(text, encoding="utf-8")
    write_decks(project, [PAGE], project.site)
    return built(project, "slides/06_test.html").select("section")


def built(project, path):
    return BeautifulSoup((project.site / path).read_text(encoding="utf-8"), "html.parser")


def test_a_target_labels_a_block_without_numbering_it():
    numbers = {each.anchor: each.number for each in PAGE.labelled}
    assert [numbers[name] for name in ("by-hand", "the-box", "in-a-box", "the-table")] == [""] * 4
    assert numbers["equation-first"] == "6.1"
    (notebook,) = export_notebooks(PROJECT, [PAGE]).values()
    assert "by-hand" not in notebook and "in-a-box" not in notebook


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(a)=\nWords.", "must be above an equation, a table or a box"),
        ("(a)=\n$$ x $$ (b)", "that has no label"),
        ("(a)=", "must be above"),
        ("(Not_plain)=\n$$ x $$", "lower-case words"),
        ("(the-hat)=\n$$ x $$\n\n## The hat", "is a heading's anchor"),
        (take("a"), "not one that a page may use"),
    ],
)
def test_a_chapter_is_refused(text, cause):
    with pytest.raises(BookError, match=rf"06_test\.md:[34]: .*{cause}"):
        Page.from_text("book/chapters/06_test", f"# Test\n\n{text}\n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (take("by-hnad"), r"no page has this label \(is it by-hand\?\)"),
        (take("by-hand", ":rows: 2-3"), "asks for row 3, but the equation has 2"),
        (take("by-hand", ":rows: 2-1"), "a number or a range"),
        (take("by-hand", ":rows: 0"), "counting from 1"),
        (take("first", ":rows: 1"), "one aligned or gathered"),
        (take("first", ":lines: 1"), ":lines: does not apply"),
        (take("code-two", ":lines: 5"), "asks for line 5, but the code has 4"),
        (take("code-two", ":function: two", ":lines: 3"), "but two has 2"),
        (take("code-two", ":function: three"), "no function three; it has one, two"),
        (take("code-two", ":show: output"), "shows no output"),
        (take("code-two", ":show: all"), "input"),
        (take("code-hidden"), "hides this cell"),
        (take("add"), "cannot show the exercise"),
        (take("secret"), "inside a solution"),
        (take("first", "Words."), "has no body"),
        (take(""), "argument"),
        ("```{step}\n```", "needs a label, some words, or both"),
        ("```{step}\n:rows: 1\nWords.\n```", ":rows: needs a label"),
        ("- ```{step}\n  Words.\n  ```", "cannot be inside a list"),
        ("```{note}\nWords.\n```", "not one that a deck may use"),
        ("### Deep", "every heading is ##"),
        ("See {eq}`first`.", "cannot hold a role"),
        ("Some <b>tags</b>", "cannot hold HTML"),
        ("[Gone](../chapters/07_gone.md)", "leads to no page"),
        ("![Gone](gone.png)", "there is no image gone.png"),
        ("![Far](../../far.png)", "must be a file under book/"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(project, text, cause):
    with pytest.raises(BookError, match=rf"(?s)^book/slides/06_test\.md:5: .*{cause}"):
        slides(project, f"# Test\n\n## One\n\n{text}\n")


def test_a_deck_begins_with_its_title(project):
    with pytest.raises(BookError, match=r"06_test\.md:1: a deck begins with its # heading"):
        slides(project, "## One\n")


def test_rows_are_cut_only_at_the_outer_breaks():
    tex = r"\begin{aligned} a &= \substack{x \\ y} \\[2pt] &= \{b\} \\ \end{aligned}."
    assert chosen_rows(tex, 2, 2) == r"\begin{aligned} &= \{b\} \end{aligned}"
    with pytest.raises(ValueError, match="one aligned"):
        chosen_rows(tex + tex, 1, 1)


@pytest.mark.parametrize("tex", [r"\left\{ a \right.", r"a \,", "f(a, b)", "0.5"])
def test_only_a_sentences_last_mark_is_dropped(tex):
    assert without_last_mark(tex) == without_last_mark(f"{tex}.\n").strip() == tex


def test_steps_notes_and_parts_of_things(project):
    step = "```{step} by-hand\n:rows: 2\nBecause.\n```\n"
    code = take("code-two", ":function: two", ":lines: 2")
    _, slide = slides(project, f"# Test\n\n## One\n\n{step}\n{code}\n```{{notes}}\nAsk.\n```\n")
    assert slide.select_one(".fragment .lb-why").get_text(strip=True) == "Because."
    assert "pmatrix" in slide.select_one(".fragment .lb-formula").text
    assert "a &=" not in slide.text
    assert slide.pre.text == "    return 2"
    assert slide.select_one("aside.notes").get_text(strip=True) == "Ask."


def test_a_teachers_own_slide(project):
    (project.root / "book/slides/my plot.svg").write_text("<svg/>", encoding="utf-8")
    own = (
        "## a < b & c\n\n$$ x < y $$\n\n```python\nprint('<b>')\n```\n\n% ## Dropped\n\n"
        "[Back](../chapters/06_test.md#the-hat) ![Mine](<my plot.svg>)\n"
    )
    _, slide = slides(project, f"# Test\n\n{own}")
    assert slide.h2.text == "a < b & c"
    assert slide.select_one(".lb-formula").text == r"\[ x < y \]"
    assert slide.pre.text.strip() == "print('<b>')"
    assert slide.a["href"] == "../book/chapters/06_test.html#the-hat"
    assert (project.site / "slides" / slide.img["src"].replace("%20", " ")).is_file()
    assert "Dropped" not in slide.text


def test_a_removed_deck_leaves_the_site(project):
    slides(project, "# Test\n")
    (project.root / "book/slides/06_test.md").unlink()
    write_decks(project, [PAGE], project.site)
    assert list(project.site.glob("slides/*")) == []


def test_new_words_keep_the_labels_and_the_slides_names():
    text = f"# Test\n\n## Slide one\n\n{take('by-hand')}\n```{{step}} the-box\nBecause.\n```\n"
    deck = Page.from_text("book/slides/06_test", text)
    assert list(page_messages(deck)) == ["Test", "Slide one", "Because."]
    other = deck.reworded(lambda _: "文字")
    assert [heading.anchor for heading in other.headings] == ["test", "slide-one"]
    assert "{take} by-hand" in other.text and "{step} the-box" in other.text


@pytest.mark.slow
def test_the_build_takes_each_kind_of_thing_and_links_to_the_deck(tmp_path):
    listing = "# 7. Bare\n\n```{admonition} All\n:class: decks\nSlides.\n```\n"
    project = small_book(tmp_path, c06=CHAPTER, c07=listing)
    (tmp_path / "book/slides").mkdir()
    takes = [take("the-box"), take("the-table"), take("code-two", ":show: output")]
    for name in "06_test", "08_unlisted":
        (tmp_path / f"book/slides/{name}.md").write_text("\n".join(["# T\n", *takes]), "utf-8")
    environment = {**os.environ, "PYTHONPATH": str(project.package.parent)}
    command = [sys.executable, "-m", "linbook", "build"]
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr

    deck = built(project, "slides/06_test.html")
    assert deck.select_one(".note a")["href"] == "../book/chapters/06_test.html#equation-first"
    assert "c < d" in deck.select_one(".note .lb-formula").text
    assert (deck.td.text, deck.pre.text.strip()) == ("Foot", "3")
    chapter, bare = (built(project, f"book/chapters/{n}_test.html") for n in ("06", "07"))
    assert chapter.select_one("div.math#by-hand").select(".eqno") == []
    assert chapter.select_one("a.lb-deck")["href"] == "../../slides/06_test.html"
    assert bare.select("a.lb-deck") == []
    assert [link.text for link in bare.select(".lb-decks a")] == ["6. Test"]
    with ZipFile(project.site / project.wheel_name) as wheel:
        decks = [name for name in wheel.namelist() if "/book/slides/" in name]
    assert decks == ["linbook/_project/book/slides/06_test.md"]
