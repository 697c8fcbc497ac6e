"""One line that shows how a slow call is getting on. A quick call shows nothing."""

import os
import sys
import time
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Event, Thread
from typing import TypeVar

from tqdm import tqdm

_QUIET_SECONDS = 3.0
_REFRESH_SECONDS = 0.5

Item = TypeVar("Item")


@dataclass(eq=False)
class Task:
    description: str
    total: int | None
    done: int = 0
    began: float = field(default_factory=time.time)


_running: list[Task] = []  # outermost first


def progress(
    iterable: Iterable[Item], description: str, total: int | None = None
) -> Iterator[Item]:
    """The items of `iterable`, counted on a bar if they take long. Loop over it at once."""
    if total is None and isinstance(iterable, Sized):
        total = len(iterable)
    with working(description, total) as task:
        for item in iterable:
            yield item
            task.done += 1


@contextmanager
def working(description: str, total: int | None = None) -> Iterator[Task]:
    """Show the time that a slow block has taken. Tasks inside it share its line."""
    # A bar would become part of a page, and only on a slow machine.
    is_shown = not _running and os.environ.get("LINBOOK_VIEW") != "site"
    task, finished = Task(description, total), Event()
    # A thread draws, since one step, such as a factorisation, may be most of the wait.
    watcher = Thread(target=_show, args=(task, finished), daemon=True)
    if is_shown:
        watcher.start()
    _running.append(task)
    try:
        yield task
    finally:
        _running.remove(task)
        finished.set()
        if is_shown:
            watcher.join()


def _show(task: Task, finished: Event) -> None:
    if finished.wait(_QUIET_SECONDS):
        return
    with tqdm(
        desc=task.description,
        total=task.total,
        leave=False,
        file=sys.stdout if "ipykernel" in sys.modules else sys.stderr,  # notebooks redden stderr
        bar_format=None if task.total else "{desc} [{elapsed}{postfix}]",
    ) as bar:
        bar.start_t = task.began
        while not finished.is_set():
            bar.n = task.done
            counts = (_count(each) for each in _running[bool(task.total) :] if each.done)
            bar.set_postfix_str(", ".join(counts))
            finished.wait(_REFRESH_SECONDS)


def _count(task: Task) -> str:
    return f"{task.description}: {task.done:,}" + (f"/{task.total:,}" if task.total else "")
