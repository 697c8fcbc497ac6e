"""Executing pages, and knowing when to do it again."""

import pytest

from linbook._commands import BookError
from linbook._language import find_language, speaking
from linbook.figures._pins import WrongNumber, pin
from linbook.publish._outputs import figure_messages, read_with_outputs, refresh_outputs
from linbook.publish._pages import read_pages
from small_book import cell, small_book


def refresh(project, timeout=60):
    """The pages that were executed."""
    lines = []
    refresh_outputs(project, read_pages(project), project.root / "cache", timeout, lines.append)
    return [line.split()[2] for line in lines[1:]]


def light_book(root, **chapters):
    project = small_book(root, **chapters)
    (project.package / "__init__.py").write_text("")  # spare each kernel scikit-learn's import
    return project


def test_a_page_runs_again_exactly_when_its_code_or_a_module_that_it_used_changes(tmp_path):
    text = "# A" + cell("from linbook.used import value\nprint(value)")
    project = light_book(tmp_path, c01=text)
    page, module = tmp_path / "book/chapters/01_test.md", project.package / "used.py"
    module.write_text("value = 1")
    assert refresh(project) == ["book/chapters/01_test.md"]

    page.write_text(text + "\nMore prose.")
    (project.package / "datasets.py").write_text("# never imported by the page")
    assert refresh(project) == []

    module.write_text("value = 22")
    assert refresh(project) == ["book/chapters/01_test.md"]
    assert read_with_outputs(text, tmp_path / "cache").cells[1].outputs[0].text == "22\n"

    page.write_text(text.replace("print(value)", "print(-value)"))
    assert refresh(project) == ["book/chapters/01_test.md"]


def test_one_run_serves_every_edition_until_the_pages_own_figure_catalogue_changes(tmp_path):
    still = "from linbook.explore import Still\nStill(lambda ax: ax.plot([0, 1]), caption={!r})"
    text = "# A" + cell(still.format("Up by 1.")) + cell(still.format("Hidden."), "remove-cell")
    project, folder = light_book(tmp_path, c01=text), tmp_path / "cache"
    locale = project.package / "locale/zh"
    assert refresh(project) == ["book/chapters/01_test.md"]
    assert list(figure_messages(read_pages(project)[1], folder)) == ["Up by {0}."]

    catalogue = 'msgid "Up by {0}."\nmsgstr "上升 {0}。"\n'
    for unread in "figures/02_test.po", "unread.po":
        (locale / unread).write_text(catalogue, encoding="utf-8")
    assert refresh(project) == []
    (locale / "figures/01_test.po").write_text(catalogue, encoding="utf-8")
    assert refresh(project) == ["book/chapters/01_test.md"]
    for code, alt in ("en", "Up by 1."), ("zh", "上升 1。"):
        with speaking(find_language(code)):
            (output,) = read_with_outputs(text, folder).cells[1].outputs
        assert (output.data["text/plain"], output.metadata) == (alt, {})


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("1 / 0", "failed with ZeroDivisionError"),
        ("import warnings; warnings.warn('careful')", "gave a warning"),
        ("import time; time.sleep(600)", "ran for more than 10 s"),
    ],
)
def test_a_bad_cell_is_named_with_its_chapter(tmp_path, monkeypatch, source, cause):
    monkeypatch.setenv("LINBOOK_STRICT", "1")
    project = light_book(tmp_path, c05="# A\n" + cell("x = 1") + cell(source))
    with pytest.raises(BookError, match=f"book/chapters/05_test.md:7: code cell 2 {cause}"):
        refresh(project, timeout=10 if "sleep" in source else 60)


@pytest.fixture
def as_a_reader(monkeypatch):
    monkeypatch.delenv("LINBOOK_STRICT", raising=False)
    monkeypatch.setenv("CI", "true")  # as on a host that builds the site


def book_with_pins(root, text):
    project = light_book(root, c05=text)
    (project.package / "figures/__init__.py").write_text("")
    return project


PIN = "from linbook.figures._pins import pin\npin('0.485', {})"


@pytest.mark.parametrize(
    ("drifting", "note"),
    [
        (cell("import warnings; warnings.warn('soon gone', FutureWarning)"), "soon gone"),
        (cell(PIN.format(0.4856), "remove-cell"), "The text says 0.485"),
        (
            cell("assert 0.1 + 0.2 == 0.3\nz = 1", "remove-cell") + cell("z", "remove-cell"),
            "AssertionError",
        ),
    ],
    ids=["warning", "last digit", "hidden assert"],
)
def test_drift_fails_only_a_strict_build(tmp_path, as_a_reader, monkeypatch, drifting, note):
    text = "# A\n" + drifting + cell("print('shown')")
    project, lines = book_with_pins(tmp_path, text), []
    refresh_outputs(project, read_pages(project), tmp_path / "cache", 60, lines.append)
    assert "05_test.md:3: code cell 1" in lines[1] and note in lines[1]
    cells = read_with_outputs(text, tmp_path / "cache").cells
    assert [output.text for one in cells for output in one.get("outputs", [])] == ["shown\n"]
    assert refresh(project) == []

    monkeypatch.setenv("LINBOOK_STRICT", "1")  # which must not trust the reader's cache
    with pytest.raises(BookError, match=note):
        refresh(project)


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        (cell(PIN.format(0.487), "remove-cell"), "WrongNumber"),
        (cell("1 / 0", "remove-cell"), "ZeroDivisionError"),
        (cell("assert False"), "AssertionError"),
        (cell("import warnings; warnings.warn('first'); 1 / 0"), "ZeroDivisionError"),
    ],
    ids=["wrong number", "hidden error", "shown assert", "warning then error"],
)
def test_what_is_not_drift_fails_a_readers_build_too(tmp_path, as_a_reader, wrong, cause):
    with pytest.raises(BookError, match=f"code cell 1 failed with {cause}"):
        refresh(book_with_pins(tmp_path, "# A\n" + wrong))


@pytest.mark.parametrize(
    ("text", "right", "drifted", "wrong"),
    [
        ("0.485", 0.4854, 0.4856, 0.4866),
        ("13,099", 13099.4, 13100, 13101),
        ("5.2e7", 5.24e7, 5.26e7, 5.36e7),
        ("78%", 0.784, 0.786, 0.764),
        ("-1.0", -1.04, -0.94, float("nan")),
    ],
)
def test_a_pin_is_silent_only_if_the_value_rounds_to_its_text(text, right, drifted, wrong, capsys):
    pin(text, right)
    assert capsys.readouterr().err == ""
    pin(text, drifted)
    assert f"The text says {text}" in capsys.readouterr().err
    with pytest.raises(WrongNumber, match=f"The text says {text}"):
        pin(text, wrong)
