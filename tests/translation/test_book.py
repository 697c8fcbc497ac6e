"""The book's own translations."""

import pytest

import linbook
from book_pages import PROJECT
from linbook._language import ENGLISH, current_language, find_language
from linbook.cli import main


@pytest.mark.slow  # it learns the figures' words from the build
def test_nothing_is_missing_stale_or_unequal(built_site, monkeypatch, capsys):
    monkeypatch.chdir(PROJECT.root)
    assert main(["translations"]) == 0, capsys.readouterr().out


@pytest.mark.parametrize("name", ["zh", "ZH", "zh-CN", "zh_cn"])
def test_a_language_is_set_by_its_code_or_its_tag(name):
    try:
        linbook.set_language(name)
        assert current_language() == find_language("zh")
    finally:
        linbook.set_language("en")


@pytest.mark.parametrize("name", ["zh-TW", "chinese", "", None])
def test_an_unknown_language_is_refused_with_those_that_there_are(name):
    with pytest.raises(ValueError, match=r"no language .* en \(English\), zh \(简体中文\)"):
        linbook.set_language(name)
    assert current_language() == ENGLISH


def test_a_command_refuses_an_unknown_language(capsys):
    with pytest.raises(SystemExit):
        main(["notebooks", "out", "--language", "fr"])
    assert "no language 'fr'" in capsys.readouterr().err
