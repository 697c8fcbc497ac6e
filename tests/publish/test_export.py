import nbformat
import pytest

from linbook._commands import BookError
from linbook.cli import main
from linbook.publish._notebooks import export_notebooks
from linbook.publish._pages import read_pages
from small_book import cell, small_book

OTHER = "# 2. Other\n\n## The hat matrix\n\n$$\na = b\n$$ (other)\n"


def exported(tmp_path, text):
    project = small_book(tmp_path, c02=OTHER, c06=text)
    notebook = nbformat.reads(export_notebooks(project, read_pages(project))["06_test.ipynb"], 4)
    nbformat.validate(notebook)
    return [cell.source for cell in notebook.cells[1:]]


@pytest.mark.parametrize(
    ("myst", "portable"),
    [
        ("$$\nx =\n1\n$$ (one)\n\nBy {eq}`one`.", "$$x = 1 \\tag{6.1}$$\n\nBy (6.1)."),
        ("By {eq}`other`.", "By [(2.1)](02_test.ipynb)."),
        ("[H](02_test.md#the-hat-matrix)", "[H](<02_test.ipynb#The-hat-matrix>)"),
        ("[Front](../index.md)", "[Front](<extras/index.ipynb>)"),
        ("```{admonition} Myth\n:class: myth\nNo $a\nb$.\n```", "> **Myth**\n>\n> No $a b$."),
        ("```{note}\nMind.\n```", "> **Note**\n>\n> Mind."),
        ("```{tip}\n[A][a]\n```\n\n[a]: 02_test.md", "> **Tip**\n>\n> [A](<02_test.ipynb>)"),
        ("A\n\n+++\n\nB", "A\n\nB"),
        (
            "```{tip}\n---\nclass: dropdown\n---\nYes.\n```",
            "<details>\n<summary><b>Tip</b></summary>\n\nYes.\n\n</details>",
        ),
        (cell("draw()").replace("draw", ":label: fig-a\ndraw"), "draw()"),
        (
            "```{admonition} a < b\n:class: dropdown\nYes.\n```",
            "<details>\n<summary><b>a &lt; b</b></summary>\n\nYes.\n\n</details>",
        ),
        *[
            (text, text)
            for text in [
                "`{eq}` in *code*, a \\* and **bold**",
                "3. a\n4. b\n   c",
                "| a | b |\n| :-- | --: |\n| $x$ | 2 |",
                "```text\n{eq}`raw`\n```",
            ]
        ],
    ],
)
def test_myst_becomes_plain_markdown(tmp_path, myst, portable):
    assert exported(tmp_path, myst) == [portable]


def test_a_link_to_a_heading_in_chinese_uses_an_anchor_that_jupyterlab_can_find(tmp_path):
    project = small_book(tmp_path, c02=OTHER, c06="[H](02_test.md#the-hat-matrix)")
    pages = [
        page.reworded(lambda words: words.replace("The hat matrix", "帽子 矩阵"))
        for page in read_pages(project)
    ]
    notebooks = export_notebooks(project, pages)
    assert "[H](<02_test.ipynb#the-hat-matrix>)" in notebooks["06_test.ipynb"]
    sources = [cell.source for cell in nbformat.reads(notebooks["02_test.ipynb"], 4).cells]
    assert '<div id="the-hat-matrix"></div>\n\n## 帽子 矩阵' in "".join(sources)


def test_a_citation_brings_its_entry(tmp_path):
    text, references = exported(tmp_path, "{cite:t}`koenker1982` agree {cite:p}`efron2004`.")
    assert text == "Koenker and Bassett (1982) agree (Efron et al., 2004)."
    assert "Econometrica" in references and "Annals of Statistics" in references


def test_a_solution_is_folded_whole_and_checks_are_dropped(tmp_path):
    text = "```{exercise} Add\n:label: add\nWhat is 1 + 1?\n```\n\n```{solution-start} add\n```\n"
    text += "Count." + cell("print(2)") + cell("assert True", "remove-cell") + "Two.\n"
    assert exported(tmp_path, text + "```{solution-end}\n```\n\nSee {ref}`add`.") == [
        "**Exercise 6.1 (Add)**\n\nWhat is 1 + 1?",
        "# Your answer",
        "<details>\n<summary><b>Solution</b></summary>\n\n"
        "Count.\n\n```python\nprint(2)\n```\n\nTwo.\n\n</details>",
        "See Exercise 6.1.",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("```{margin}\nAside\n```", "the directive {margin}"),
        ("A {term}`word`.", "the role {term}"),
        ("![picture](a.png)", "'image'"),
        ("<b>bold</b> text", "'html_inline'"),
        ("See {eq}`nothing`.", "{eq}`nothing`, which is not defined"),
        ("{cite:p}`nobody`", "{cite:p}`nobody`, which is not defined"),
        ("[gone](09_gone.md)", "09_gone.md, which is no page or heading"),
        ("It costs \\$5.", "a dollar sign"),
        ("```{solution-end}\n```", "out of turn"),
        (cell("1", "hide-output").strip(), "hide-output"),
    ],
)
def test_an_unknown_feature_fails_with_its_line(tmp_path, text, cause):
    with pytest.raises(BookError, match=r"06_test\.md:9: ") as failure:
        exported(tmp_path, f"# 6. Title\n{cell('1')}\nText.\n\n{text}")
    assert cause in str(failure.value)


def test_command_never_overwrites_a_changed_notebook_unasked(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(small_book(tmp_path, c02=OTHER).root)
    assert main(["notebooks", "my work"]) == 0
    mine, other = tmp_path / "my work/02_test.ipynb", tmp_path / "my work/extras/index.ipynb"
    original = mine.read_bytes()
    mine.write_text("my answers")
    other.unlink()

    assert main(["notebooks", "my work"]) == 0
    assert mine.read_text() == "my answers" and other.exists()
    assert "--force" in capsys.readouterr().out

    assert main(["notebooks", "my work", "--force"]) == 0
    assert mine.read_bytes() == original


def test_a_page_that_changes_renews_only_the_notebooks_that_nobody_worked_in(tmp_path, monkeypatch):
    monkeypatch.chdir(small_book(tmp_path, c02=OTHER, c03=OTHER.replace("(", "(x")).root)
    assert main(["notebooks", "mine"]) == 0
    edited, untouched = (tmp_path / f"mine/0{n}_test.ipynb" for n in (2, 3))
    edited.write_text(mine := edited.read_text().replace("import linbook", "import linbook as lb"))
    for page in tmp_path.glob("book/chapters/*.md"):
        page.write_text(page.read_text() + "\nA new sentence.\n")
    assert main(["notebooks", "mine"]) == 0
    assert edited.read_text() == mine and "A new sentence." in untouched.read_text()
