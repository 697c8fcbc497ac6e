"""Findings, as text and as HTML."""

import textwrap
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from html import escape
from typing import Any, Self

from linbook._display import Bundle, localised
from linbook._language import columns
from linbook.diagnosis._phrases import Phrase, counted
from linbook.diagnosis._wrapping import wrapped

# First what makes a fit wrong without a word, then what stops it, then what weakens it.
WORST_FIRST = (
    "numbers stored as text",
    "inconsistent labels",
    "constant target",
    "leak",
    "missing-value codes",
    "dates stored as text",
    "identifiers",
    "numeric codes",
    "count target",
    "missing values",
    "non-numeric values",
    "dates",
    "too few rows",
    "tiny classes",
    "separation",
    "separation not checked",
    "singular scatter",
    "dependent columns",
    "imbalance",
    "constant columns",
    "nearly dependent columns",
    "mismatched scales",
    "high leverage",
)


class _Said(str):
    """A phrase in words. Displayed in a page of the book, it is in the language of each edition."""

    _phrase: object

    def __new__(cls, phrase: object) -> Self:
        said = super().__new__(cls, phrase)
        said._phrase = phrase
        return said

    def _ipython_display_(self) -> None:
        """Given a bundle, IPython would replace its text with the `repr` of a string."""
        from IPython.display import display

        data, metadata = localised(lambda: {"text/plain": wrapped(str(self._phrase), 76)})
        display(data, metadata=metadata, raw=True)


class _Text:
    """A dataclass field that is given a phrase, and is put into words each time that it is read."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __set__(self, instance: object, phrase: Phrase) -> None:
        vars(instance)[self._name] = phrase

    def __get__(self, instance: object, owner: type) -> str:
        if instance is None:
            raise AttributeError(self._name)  # tells dataclasses that there is no default
        return _Said(vars(instance)[self._name])


@dataclass(frozen=True)
class Finding:
    kind: str  # a stable id, in any language
    evidence: _Text = _Text()
    cure: _Text = _Text()
    chapter: int  # type: ignore[misc]  # mypy takes `_Text()` for a default
    columns: tuple[Hashable, ...] = ()
    code: str = ""

    def _title(self) -> str:
        return str(Phrase(f"{self.kind}.title"))

    def _parts(self) -> dict[str, str]:
        title = Phrase(f"chapter.{self.chapter}")
        reading = str(Phrase("report.chapter", number=self.chapter, title=title))
        parts = {"evidence": self.evidence, "cure": self.cure, "read": reading}
        return {str(Phrase(f"report.{part}")): text for part, text in parts.items()}


def found(
    kind: str, chapter: int, columns: Iterable[Hashable] = (), code: str = "", /, **values: object
) -> Finding:
    """`values` fill the templates of the kind."""
    phrases = Phrase(f"{kind}.evidence", **values), Phrase(f"{kind}.cure", **values)
    return Finding(kind, *phrases, chapter, tuple(columns), code)


@dataclass(frozen=True, repr=False)
class Report:
    summary: _Text = _Text()
    findings: tuple[Finding, ...]  # type: ignore[misc]

    def __len__(self) -> int:
        return len(self.findings)

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.findings)

    def __getitem__(self, index: int) -> Finding:
        return self.findings[index]

    def __repr__(self) -> str:
        lines = [wrapped(self._headline(), 80)]
        for number, (finding, code) in enumerate(self._with_code(), start=1):
            lines += ["", f"{number}. {finding._title()}"]
            lines += [wrapped(text, 80, _margin(label)) for label, text in finding._parts().items()]
            if code:
                start = _margin(str(Phrase("report.code")))
                lines.append(start + textwrap.indent(code, " " * columns(start)).lstrip())
        return "\n".join(lines)

    def _repr_mimebundle_(self, **_: object) -> tuple[Bundle, dict[str, Any]]:
        return localised(lambda: {"text/plain": repr(self), "text/html": self._repr_html_()})

    def _repr_html_(self) -> str:
        style = "margin:.2em 0;white-space:pre-wrap"  # two labels may differ only in their spaces
        gap = Phrase("between.sentences", one="", next="")
        items = "".join(
            f"<li><b>{finding._title()}</b>"
            + "".join(
                f'<div style="{style}"><i>{label}</i>{gap}{_as_text(text)}</div>'
                for label, text in finding._parts().items()
            )
            + (f'<pre style="white-space:pre-wrap"><code>{escape(code)}</code></pre>' * bool(code))
            + "</li>"
            for finding, code in self._with_code()
        )
        return (
            '<div class="lb-report" style="overflow-wrap:anywhere;font-synthesis-style:none">'
            f"<p>{_as_text(self._headline())}</p>{f'<ol>{items}</ol>' if items else ''}</div>"
        )

    def _with_code(self) -> Iterator[tuple[Finding, str]]:
        """Several findings may need the same model, whose code is shown once."""
        first_seen: dict[str, int] = {}
        for number, finding in enumerate(self, start=1):
            blocks = [
                block
                if first_seen.setdefault(block, number) == number
                else f"# {Phrase('report.same code', number=first_seen[block])}"
                for block in finding.code.split("\n\n")
                if block
            ]
            yield finding, "\n".join(blocks)

    def _headline(self) -> str:
        findings = counted(len(self), "findings") if self else Phrase("report.nothing")
        return str(Phrase("report.headline", summary=self.summary, findings=findings))


def _margin(label: str) -> str:
    return f"   {label}{' ' * (10 - columns(label))}"


def _as_text(text: str) -> str:
    # Jupyter typesets whatever lies between dollars or \( \), except inside <code>.
    return "".join(f"<code>{c}</code>" if c in "$\\" else escape(c) for c in text)
