"""For a student's notebook. Translated handouts call this, so its name must stay."""

from html import escape

from otter.test_files import TestFile

from linbook.coursework._notices import retold
from linbook.coursework._words import FEEDBACK

__all__ = ["translate_checks"]


def translate_checks() -> None:
    """Show the results of `grader.check` in the language given to `linbook.set_language`."""
    TestFile.__repr__ = _as_text
    TestFile._repr_html_ = _as_html


def _as_text(tests: TestFile) -> str:
    lines = [
        FEEDBACK("who", name=tests.name) + (FEEDBACK["all passed"] if tests.passed_all else "")
    ]
    for number, result in enumerate(tests.test_case_results, start=1):
        case, test = result.test_case, FEEDBACK("test", number=number)
        if not result.passed:
            lines.append(f"✗ {test}{FEEDBACK['failed']} {case.failure_message or ''}")
            lines.append(retold((result.message or "").partition("\n")[2]))
        elif case.success_message or not tests.passed_all:
            lines.append(f"✓ {test}{FEEDBACK['passed']} {case.success_message or ''}")
    return "\n".join(line.rstrip() for line in lines)


def _as_html(tests: TestFile) -> str:
    return f'<pre style="white-space: pre-wrap">{escape(_as_text(tests))}</pre>'
