"""Everything that a run of `linbook grade` writes, apart from the marking sheet."""

from collections import Counter
from collections.abc import Collection, Mapping

from linbook.coursework._entries import Decision, Entry, grade_rows
from linbook.coursework._flags import Exhibit
from linbook.coursework._marking import SHEET
from linbook.coursework._master import Assignment
from linbook.coursework._request import Request
from linbook.coursework._results import GRADES
from linbook.coursework._tables import Row, table_bytes
from linbook.coursework.reports import _overview
from linbook.coursework.reports._lms import Export
from linbook.coursework.reports._pages import page_names, render
from linbook.coursework.running._outcome import Outcome
from linbook.coursework.students._roster import Roster

_CLASS_PAGE = "class.html"


class Report:
    def __init__(
        self,
        request: Request,
        assignment: Assignment,
        edition: Assignment,
        roster: Roster | None,
        entries: list[Entry],
        sent: dict[str, list[float | str]],
    ) -> None:
        """`edition` is the same assignment, in the language of the feedback and the rubric."""
        self._request, self._assignment, self._entries = request, assignment, entries
        self._edition = edition
        self._export = (
            Export(roster, assignment, sent) if roster and roster.kind != "plain" else None
        )
        self._pages = page_names(entry.student.label for entry in entries)
        self._general: list[Decision] = []
        self._unmarked = sum(
            name not in e.marks for e in entries for name in e.answers if not e.is_complete
        )
        self._advice: list[str] = []

    def ask_about(
        self,
        solution: Outcome,
        exhibits: Collection[str],
        strays: list[Row],
        overwrite: Collection[str],
    ) -> None:
        """Add the decisions that concern the whole class, the flags and the LMS."""
        sheet, again = self._request.out / SHEET, "Then run this again"
        for key, failure in solution.failures.items():
            if failure is not None:
                question, _, index = key.partition("/")
                text = f"The master's own solution fails {question}, test {int(index) + 1}"
                self._general.append(Decision(f"{text}: {failure} Mend the master.", [(again, [])]))
        if self._unmarked:
            text = f"{self._unmarked} written answers are not yet marked. Mark them in {sheet}."
            self._general.append(Decision(text, [(again, [])], holds_total=False))
        for row in strays:
            text = (
                f"{sheet} has a row for {row['student']}, {row['question']}, that fits no one "
                "student and question. It is kept, but not counted. Mend it, or delete it."
            )
            self._general.append(Decision(text, [(again, [])], holds_total=False))
        for entry in (entry for entry in self._entries if entry.flags):
            label = entry.student.label
            link = f"evidence/{self._pages[label]}" if label in exhibits else ""
            question = entry.flags[0].partition(":")[0]
            change = (f"Change the mark for {question}", ["--mark", label, question, "MARK"])
            entry.offer_acceptance(" ".join(entry.flags), change, holds_total=False, link=link)
        if self._export:
            self._export.ask_about_other_grades(self._entries, overwrite)
            self._export.ask_about_withdrawn_totals(self._entries)

    def files(self, exhibits: Mapping[str, list[Exhibit]]) -> dict[str, bytes]:
        assignment, edition, entries = self._assignment, self._edition, self._entries
        files = {GRADES: table_bytes(grade_rows(assignment, entries))}
        for entry in entries:
            page = self._pages[entry.student.label]
            files[f"feedback/{page}"] = render(
                "feedback", edition.language, assignment=edition, entry=entry
            )
            if found := exhibits.get(entry.student.label):
                files[f"evidence/{page}"] = render(
                    "evidence", exhibits=found, assignment=assignment, entry=entry
                )
        if rubrics := [f"## {q.name}\n\n{q.solution}\n" for q in edition.written]:
            files["rubric.md"] = "\n".join([f"# {edition.title}\n", *rubrics]).encode()
        if export := self._export:
            ready = entries if self._request.partial else self._final()
            files[export.name], count = export.write(ready)
            self._advice = export.advice(self._request.out / export.name, count)
        return files | {_CLASS_PAGE: self._class_page()}

    def lines(self) -> list[str]:
        out, waiting = self._request.out, len(self._waiting())
        lines = [f"{out / GRADES}: {self._summary()}", *(d.text for d in self._general)]
        needs = f", and the {waiting} students or files that need a decision" if waiting else ""
        return [*lines, f"{out / _CLASS_PAGE} shows the class{needs}.", *self._advice]

    def _final(self) -> list[Entry]:
        if any(decision.holds_total for decision in self._general):
            return []
        return [entry for entry in self._entries if entry.is_complete and not entry.is_held]

    def _waiting(self) -> list[Entry]:
        waiting = (entry for entry in self._entries if entry.decisions)
        return sorted(waiting, key=lambda entry: (entry.status == "missing", not entry.is_held))

    def _summary(self) -> str:
        counts: Counter[str] = Counter(entry.status for entry in self._entries)
        counts["flagged"] = sum(bool(entry.flags) for entry in self._entries)
        return f"{', '.join(f'{n} {kind}' for kind, n in counts.items() if n)}."

    def _class_page(self) -> bytes:
        assignment, entries = self._assignment, [e for e in self._entries if not e.is_stray]
        return render(
            "class",
            assignment=assignment,
            entries=entries,
            pages=self._pages,
            summary=self._summary(),
            final=len(self._final()),
            unmarked=self._unmarked,
            spread=_overview.spread(entries, assignment.points),
            questions=_overview.question_rows(entries, assignment),
            failures=_overview.commonest_failures(entries, assignment),
            general=self._general,
            waiting=self._waiting(),
            command=self._request.command(),
        )
