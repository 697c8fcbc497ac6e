"""One line that shows how a slow call is getting on. A quick call shows nothing."""

import os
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

_QUIET_SECONDS = 3.0
_REFRESH_SECONDS = 0.5
_FEW_ENTRIES = 10_000  # so quick to work on that starting a thread would be felt

Item = TypeVar("Item")
Arguments = ParamSpec("Arguments")


@dataclass(eq=False)
class _Task:
    description: str
    total: int | None = None
    done: int = 0
    began: float = field(default_factory=time.time)


# The loops under way in the outermost `working` block, if there is one.
_loops: ContextVar[list[_Task] | None] = ContextVar("loops", default=None)


def progress(
    iterable: Iterable[Item], description: str, total: int | None = None
) -> Iterator[Item]:
    """The items of `iterable`, counted on a bar if they take long."""
    if total is None and isinstance(iterable, Sized):
        total = len(iterable)
    task, loops = _Task(description, total), _loops.get()
    # No thread here: a traceback can keep an interrupted loop open, and it would draw for ever.
    with ExitStack() as stack:
        if loops is not None:
            loops.append(task)
            stack.callback(loops.remove, task)
        bar, is_drawn = None, loops is None and not _is_building_site()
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
    if _loops.get() is not None or _is_building_site():
        yield
        return
    loops: list[_Task] = []
    finished = Event()
    # A thread draws, since one step, such as a factorisation, may be most of the wait.
    watcher = Thread(target=_show, args=(_Task(description), loops, finished), daemon=True)
    watcher.start()
    outside = _loops.set(loops)
    try:
        yield
    finally:
        _loops.reset(outside)
        finished.set()
        watcher.join()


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


def _is_building_site() -> bool:
    """There a bar would become part of a page, and only on a slow machine."""
    return os.environ.get("LINBOOK_VIEW") == "site"


def _show(task: _Task, loops: list[_Task], finished: Event) -> None:
    if finished.wait(_QUIET_SECONDS):
        return
    with _bar(task, bar_format="{desc} [{elapsed}{postfix}]") as bar:
        while not finished.is_set():
            bar.set_postfix_str(", ".join(map(_count, loops.copy())))
            finished.wait(_REFRESH_SECONDS)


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
