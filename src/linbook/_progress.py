"""One line that shows how a slow call is getting on. A quick call shows nothing.

Nor does the site's build, where a bar would become part of a page, and only on a slow machine.
"""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from threading import Event, Thread
from typing import ParamSpec, TypeVar

from tqdm import tqdm

from linbook._display import is_site_build

_QUIET_SECONDS = 3.0
_REFRESH_SECONDS = 0.5
_FEW_ENTRIES = 10_000  # so quick to work on that starting a thread would be felt
_MANY_OPERATIONS = 10**11  # a few seconds of linear algebra on one core

Item = TypeVar("Item")
Arguments = ParamSpec("Arguments")


@dataclass(eq=False)
class _Task:
    description: str
    total: int | None = None
    done: int = 0
    began: float = field(default_factory=time.time)


@dataclass
class _Line:
    """What the outermost `working` block shares with the thread that draws for it."""

    task: _Task
    loops: list[_Task] = field(default_factory=list)
    is_due: Event = field(default_factory=Event)
    is_drawn: Event = field(default_factory=Event)
    is_finished: Event = field(default_factory=Event)


_line: ContextVar[_Line | None] = ContextVar("line", default=None)


def progress(
    iterable: Iterable[Item], description: str, total: int | None = None
) -> Iterator[Item]:
    """The items of `iterable`, counted on a bar if they take long."""
    if total is None and isinstance(iterable, Sized):
        total = len(iterable)
    task, line = _Task(description, total), _line.get()
    # No thread here: a traceback can keep an interrupted loop open, and it would draw for ever.
    with ExitStack() as stack:
        if line is not None:
            line.loops.append(task)
            stack.callback(line.loops.remove, task)
        bar, is_drawn = None, line is None and not is_site_build()
        for item in iterable:
            yield item
            task.done += 1
            if bar is not None:
                bar.update()
            elif is_drawn and time.time() - task.began >= _QUIET_SECONDS:
                bar = stack.enter_context(_bar(task))


@contextmanager
def working(description: str) -> Iterator[None]:
    """Show the time that a slow block has taken, and the counts of the loops inside it."""
    if _line.get() is not None or is_site_build():
        yield
        return
    line = _Line(_Task(description))
    # A thread draws, since one step, such as a factorisation, may be most of the wait.
    watcher = Thread(target=_show, args=(line,), daemon=True)
    watcher.start()
    outside = _line.set(line)
    try:
        yield
    finally:
        _line.reset(outside)
        line.is_finished.set()
        line.is_due.set()
        watcher.join()


def announce(operations: float) -> None:
    """Before a long call to SciPy's LAPACK, which stops all threads, draw the line at once."""
    if operations >= _MANY_OPERATIONS and (line := _line.get()):
        line.is_due.set()
        line.is_drawn.wait(_QUIET_SECONDS)


def watched(
    function: Callable[Arguments, Item], description: str, few: int = _FEW_ENTRIES
) -> Callable[Arguments, Item]:
    """`function`, run inside `working` unless its arguments are arrays of `few` entries or less.

    It is no decorator, since a chapter would print that with the function's source.
    """

    @wraps(function)
    def run(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Item:
        sizes = [each.size for each in (*args, *kwargs.values()) if hasattr(each, "size")]
        if sizes and max(sizes) <= few:
            return function(*args, **kwargs)
        with working(description):
            return function(*args, **kwargs)

    return run


def _show(line: _Line) -> None:
    line.is_due.wait(_QUIET_SECONDS)
    if line.is_finished.is_set():
        return
    with _bar(line.task, bar_format="{desc}: working [{elapsed}{postfix}]") as bar:
        line.is_drawn.set()
        while not line.is_finished.is_set():
            bar.set_postfix_str(", ".join(map(_count, line.loops.copy())))
            line.is_finished.wait(_REFRESH_SECONDS)


def _bar(task: _Task, bar_format: str | None = None) -> tqdm:
    bar = tqdm(
        desc=task.description,
        total=task.total,
        leave=False,
        file=sys.stdout if "ipykernel" in sys.modules else sys.stderr,  # notebooks redden stderr
        bar_format=bar_format,
        smoothing=0,
    )
    bar.start_t, bar.n = task.began, task.done  # it joins late
    bar.refresh()
    return bar


def _count(task: _Task) -> str:
    return f"{task.description}: {task.done:,}" + (f"/{task.total:,}" if task.total else "")
