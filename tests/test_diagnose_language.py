"""The report of `diagnose` in Chinese."""

import pickle
import re

import pytest
from IPython.core.formatters import DisplayFormatter

from linbook import diagnose
from linbook._display import keep_current_language
from linbook._language import columns, find_language, speaking
from linbook.diagnosis._wrapping import wrapped
from test_cures import CASES, X, label

CHINESE = find_language("zh")
# Quoted data, and code such as astype("category"), task="count" or labels == event.
NOT_PROSE = re.compile(r"""'[^']*'|[\w.]+\(.*?\)|\w+="\w+"|\w+ == \w+""", re.ASCII)
NAMES = {"diagnose", "Prepare", "StandardScaler", "dayfirst", "shrinkage"}
NAMES |= {"LDA", "VIF", "NaN", "True", "False"}


@pytest.mark.parametrize("kind", [*CASES, "constant target"])
def test_a_report_made_in_english_is_shown_in_chinese_with_the_same_kinds_and_code(kind):
    report = diagnose(*CASES.get(kind, [(X, label.str[:0] + "a")])[0])
    before = [(each.kind, each.columns, each.code) for each in report]
    with speaking(CHINESE):
        (finding,) = (each for each in report if each.kind == kind)
        texts = [report.summary, finding._title(), *finding._parts(), *finding._parts().values()]
        assert [(each.kind, each.columns, each.code) for each in report] == before
        prose = [line for line in str(report).splitlines() if not line.isascii()]
    for text in texts:
        assert re.search("[一-鿿]", text)
        assert set(re.findall("[A-Za-z]{3,}", NOT_PROSE.sub("", text))) <= NAMES
        assert not re.search(r"[。，：、）] | [。，：、（]|[一-鿿][.,:]", text)
    assert all(columns(line) <= 80 for line in prose if "代码：" not in line)


def test_a_line_neither_begins_with_a_full_stop_nor_splits_a_name():
    assert wrapped("一二三。四（五）六 'a b' 七 NaN", 12, "例：").splitlines() == [
        "例：一二三。",
        "    四（五）",
        "    六 'a b'",
        "    七 NaN",
    ]
    assert wrapped("一二三四。五", 8).splitlines() == ["一二三", "四。五"]
    assert wrapped("一二（80 行）", 9).splitlines() == ["一二", "（80 行）"]


def test_the_sites_build_keeps_a_report_and_its_evidence_for_each_edition(monkeypatch):
    monkeypatch.setenv("LINBOOK_VIEW", "site")
    report = diagnose(*CASES["constant columns"][0])
    displayed = [report._repr_mimebundle_()]
    monkeypatch.setattr(
        "IPython.display.display", lambda data, metadata, raw: displayed.append((data, metadata))
    )
    DisplayFormatter().format(pickle.loads(pickle.dumps(report[-1].evidence)))
    assert displayed[1][0]["text/plain"].startswith("The same"), "and not a string's repr"
    for data, metadata in displayed:
        assert "The same in every row: 'e', 'f'." in data["text/plain"]
        output = {"data": data, "metadata": metadata}
        with speaking(CHINESE):
            keep_current_language(output)
        assert "都相同：'e'、'f'。" in output["data"]["text/plain"]
