"""Blocks, labels, numbers and anchors, and what stays when the words change."""

import jupytext.myst
import pytest

from book_pages import PAGES, PROJECT, each
from linbook._commands import BookError
from linbook.publish._blocks import walk
from linbook.publish._pages import Page, read_pages
from linbook.publish._references import References
from small_book import cell, small_book

TEXT = """\
# 6. Ridge

$$
a = b
$$ (first)

````{admonition} A *result*
---
class: result dropdown
name: boxed
---

So:

- $$ c = d $$ (second)

```{note} Mind
the gap.
```

````

```{code-cell} ipython3
:label: fig-path
:tags: [remove-input]
draw()
```

## What's $x$, in `fit`?

```{exercise} exercise
:label: add

Add.
```

```{solution-start} add
```

$$ e = f $$ (third)

```{code-cell} ipython3
:label: sum
1 + 1
```

```{solution-end}
```
"""


def parsed(text, name="06_test"):
    return Page.from_text(f"book/chapters/{name}", text)


def numbers(page):
    return [(each.block.label, each.kind, each.number) for each in page.labelled]


def anchors(page):
    return [(heading.slug, heading.anchor) for heading in page.headings]


def test_blocks_nest_and_know_their_lines():
    page = parsed(TEXT)
    _, _, box, figure, _, exercise, solution = page.blocks
    assert (box.argument, box.options["class"]) == ("A *result*", ["result", "dropdown"])
    assert [(block.kind, block.line) for block in walk(box.children)] == [
        ("paragraph", 13),
        ("bullet_list", 15),
        ("list_item", 15),
        ("math_block_label", 15),
        ("note", 17),
        ("paragraph", 17),
    ]
    assert (figure.code, figure.tags) == ("draw()", ["remove-input"])
    assert [(block.source, block.line) for block in exercise.children] == [("Add.", 34)]
    assert [block.kind for block in solution.children] == ["math_block_label", "code-cell"]
    assert [line for line, _ in page.cells()] == [1, 23, 29, 42, 47]


def test_each_kind_is_numbered_through_boxes_lists_and_solutions():
    assert numbers(parsed(TEXT)) == [
        ("first", "equation", "6.1"),
        ("boxed", "admonition", ""),
        ("second", "equation", "6.2"),
        ("fig-path", "figure", "6.1"),
        ("add", "exercise", "6.1"),
        ("third", "equation", "6.3"),
        ("sum", "code-cell", ""),
    ]
    assert numbers(parsed(TEXT, "notation"))[0] == ("first", "equation", "N.1")


def test_a_label_gives_its_equation_figure_or_code_to_any_page():
    labels = References(PROJECT, [parsed(TEXT)]).labels
    equation, figure, code = (labels[name][1].block for name in ("second", "fig-path", "sum"))
    assert (equation.node.content.strip(), figure.code, code.code) == ("c = d", "draw()", "1 + 1")


def test_a_label_used_twice_names_both_places():
    pages = [parsed("$$ a $$ (one)", "02_a"), parsed("# B\n" + "\n$$ b $$ (one)", "03_b")]
    with pytest.raises(BookError, match=r"03_b\.md:3: the label one .* \S+02_a\.md:1\."):
        References(PROJECT, pages)


def test_no_two_headings_share_a_slug_or_an_anchor_nor_take_an_exercises():
    text = "# 6. Add\n\n## A\n\n## A\n\n## 岭\n\n```{exercise}\n:label: add\n```"
    assert anchors(parsed(text)) == [
        ("6-add", "add-1"),
        ("a", "a"),
        ("a-1", "a-1"),
        ("岭", "section"),
    ]


def test_new_words_keep_every_anchor_number_and_cell():
    words = {
        "6. Ridge": "6. 岭回归",
        "A *result*": "结果",
        "So:": "所以\n如下：",
        "Mind the gap.": "小心。",
        "What's $x$, in `fit`?": "什么是 $x$",
        "exercise": "练习",
        "Add.": "相加。",
    }
    english = parsed(TEXT)
    chinese = english.reworded(words.pop)
    assert words == {}
    assert "```{exercise} 练习\n" in chinese.text and "```{note} 小心。\n```" in chinese.text
    assert [heading.title for heading in chinese.headings] == ["6. 岭回归", "什么是 "]
    assert anchors(chinese) == [("6-ridge", "ridge"), ("whats--in-fit", "what-s-x-in-fit")]
    assert (anchors(chinese), numbers(chinese)) == (anchors(english), numbers(english))
    assert "相加。" in chinese.notebook.cells[2].source


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("So:", "## So:", 13),
        ("So:", "$$ z $$ (extra)", 13),
        ("So:", "- So:", 7),
        ("Add.", "", 31),
    ],
)
def test_new_words_may_not_change_the_structure(old, new, line):
    with pytest.raises(BookError, match=rf"06_test\.md:{line}: new words .* structure"):
        parsed(TEXT).reworded(lambda words: new if words == old else words)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("```{exercise}\nAdd.\n```", 3, "has no :label:"),
        ("```{exercise}\n:label: a\n:nonumber:\n```", 3, "none is :nonumber:"),
        ("```{exercise}\n:label: a\n:hidden:\n```", 3, "none is :hidden:"),
        ("```{note}\n:colour: red\nA\n```", 3, "Unknown option keys: ['colour']"),
        ("```{admonition}\nNo title\n```", 3, "1 argument(s) required"),
        ("````{note}\nA\n" + cell("1") + "````", 6, "{code-cell} cannot be inside a box"),
        ("```{solution-start} a\n```", 3, "has no {solution-end}"),
        ("```{solution-start} a\n```\n## B", 5, "a heading cannot be inside a solution"),
        ("```{solution-start} a\nTwo.\n```", 3, "text goes after its {solution-start}"),
        ("```{code-cell}\n:tags: 5\n```", 3, "must be a list of words"),
        ("```{code-cell}\n:tags: [\n```", 3, "bad YAML"),
        ('+++ {"tags": ["remove-cell"]}\n$$ a $$ (b)', 3, "nothing may follow +++"),
    ],
)
def test_a_fault_is_named_with_its_line(text, line, cause):
    with pytest.raises(BookError, match=rf"06_test\.md:{line}: ") as failure:
        parsed(f"# 6. Title\n\n{text}")
    assert cause in str(failure.value)


def test_pages_come_in_the_order_of_the_contents_with_their_parts(tmp_path):
    project = small_book(tmp_path, c01="# A", c02="# B", c03="# C")
    (tmp_path / "_toc.yml").write_text(
        "format: jb-book\nroot: book/index\nparts:\n"
        "- {caption: One, chapters: [{file: book/chapters/03_test.md,"
        " sections: [{file: book/chapters/01_test}]}]}\n"
        "- {caption: Two, chapters: [{file: book/chapters/02_test}]}\n"
    )
    found = [(page.part, page.headings[0].title) for page in read_pages(project)]
    assert found == [("", "Front"), ("One", "C"), ("One", "A"), ("Two", "B")]


@each(PAGES)
def test_jupytext_cuts_the_page_into_the_same_cells(page):
    def cells(notebook):
        return [(cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]

    assert cells(page.notebook) == cells(jupytext.myst.myst_to_notebook(page.text))


@each(PAGES)
def test_every_page_of_the_book_can_be_reworded(page):
    reworded = page.reworded(lambda words: words.replace(" the ", " 这 "))

    def words(text):  # a passage comes back on one line, so without a quotation's later marks
        return [word for word in text.split() if word != ">"]

    assert "这" in reworded.text and words(reworded.text.replace("这", "the")) == words(page.text)
    assert (anchors(reworded), numbers(reworded)) == (anchors(page), numbers(page))


def test_a_reworded_heading_keeps_the_slug_and_anchor_of_its_old_words():
    code = "```python\n# a comment {#stays}\n```\n"
    old = Page.from_text("book/a", f"# A\n\n## Does 0.2 mean Huber's λ?\n\n{code}")
    new = Page.from_text("book/a", f"# A\n\n## Plain {{#does-0.2-mean-huber's-λ}}\n\n{code}")
    assert [(h.slug, h.anchor) for h in new.headings] == [(h.slug, h.anchor) for h in old.headings]
    assert new.headings[1].title == "Plain"
    assert new.text == f"# A\n\n## Plain\n\n{code}"
