"""The process that holds the tests. It drives the submission's process, and reports each step."""

import builtins
import inspect
import random
import sys
from collections.abc import Callable, Iterator
from functools import partial, wraps
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from otter.nbmeta_config import NBMetadataConfig
from otter.test_files import create_test_file

from linbook.coursework.crossing._channel import Channel
from linbook.coursework.crossing._folder import write_files
from linbook.coursework.crossing._remote import Remote
from linbook.coursework.crossing._sides import TestSide

_LONGEST_MESSAGE = 1000
_TESTS, _MODULES = Path(".tests"), Path(".modules")


class _Names(dict[str, Any]):
    """The notebook's names as a test sees them, fetched when they are asked for.

    The imports and helpers that the master gave out are made afresh here, and Python's own names
    keep their meaning, so an answer gains nothing by replacing `np` or `abs`.
    """

    def __init__(self, link: TestSide, given: dict[str, str], shadowed: list[str]) -> None:
        self._link, self._given, self._shadowed = link, given, shadowed

    def __missing__(self, name: str) -> Any:
        if name in self._given:
            exec(self._given[name], self)
            return self[name]
        if hasattr(builtins, name) and name not in self._shadowed:
            raise KeyError(name)
        return self._link.ask("get", name)

    def __contains__(self, name: object) -> bool:
        return name in self.keys()

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def keys(self) -> Any:
        return dict.fromkeys([*super().keys(), *self._link.ask("names")]).keys()

    def get(self, name: str, default: Any = None) -> Any:
        try:
            return self[name]
        except KeyError:
            return default

    def copy(self) -> "_Names":
        return self  # doctest asks for one


def serve(grader: Channel, submission: Channel) -> None:
    plan, folder = grader.receive(), Path.cwd()
    write_files(_TESTS, plan["tests"])
    write_files(folder, plan["data"])
    # A test may import the master's own modules, but none that the submission writes.
    write_files(_MODULES, [(name, data) for name, data in plan["data"] if name.endswith(".py")])
    sys.path.insert(0, str(folder / _MODULES))
    public = [(name, data) for name, data in plan["data"] if name not in plan["withheld"]]
    submission.send([*plan["helpers"], *public])
    submission.receive()
    link = TestSide(submission, folder, [name for name, _ in plan["data"]])
    link.withheld = set(plan["withheld"])
    _reach_across(link)
    grader.send("ready")
    for step in plan["steps"]:
        if "source" in step:
            failure = _run_statement(link, step["source"])
        else:
            failure = _run_test(link, step, plan)
        if submission.is_closed:  # doctest hides every exception
            return
        grader.send(
            {"failure": failure and failure[:_LONGEST_MESSAGE], "taken": sorted(link.taken)}
        )


def _run_statement(link: TestSide, source: str) -> str | None:
    try:
        link.ask("run", source)
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return None


def _run_test(link: TestSide, step: dict[str, Any], plan: dict[str, Any]) -> str | None:
    """An answer that changes its arguments, unlike the master's, must pass without that too."""
    allowed = step["allowed"]
    for keeps_arguments in False, True:
        test = create_test_file(str(_TESTS / step["file"]), NBMetadataConfig())
        test.test_cases = [case := test.test_cases[step["index"]]]
        link.begin_test(allowed, keeps_arguments=keeps_arguments)
        if function := getattr(case.body, "test_func", None):
            case.body.test_func = _importing_across(function, link)
            test._generate_error_message = partial(_whole_message, test._generate_error_message)
        try:
            test.run(_Names(link, plan["given"], plan["shadowed"]))
        except Exception as error:  # Otter cannot report a failure to fetch a test's arguments
            return f"{type(error).__name__}: {error}"
        if not test.passed_all:
            return test.test_case_results[0].message.partition("\n")[2]
        if allowed is None or not any(t.startswith("changes") for t in link.taken - set(allowed)):
            break
    return None


def _whole_message(otters: Callable[[Exception], str], error: Exception) -> str:
    """Otter's place and line, but not its copy of the text, which loses any outer quotes."""
    return "\n".join([*otters(error).split("\n")[:2], f"{type(error).__name__}: {error}"])


def _importing_across(function: Any, link: TestSide) -> Any:
    """Let a test import a module that the notebook wrote, which stays in the notebook's process."""

    def import_(name: str, *context: Any) -> Any:
        if "." not in name and Path(f"{name}.py").exists() and not find_spec(name):
            return link.ask("import", name)
        return __import__(name, *context)

    scope = function.__globals__ | {"__builtins__": vars(builtins) | {"__import__": import_}}
    return type(function)(function.__code__, scope, function.__name__, function.__defaults__)


def _reach_across(link: TestSide) -> None:
    """Make a test's seeds, and its look at an answer's source, reach the other process."""

    def seeding(seed: Callable[..., None], module: str) -> Callable[..., None]:
        @wraps(seed)
        def noted(*arguments: Any, **options: Any) -> None:
            seed(*arguments, **options)
            link.note_seed(module)

        return noted

    def source(value: Any, local: Callable[[Any], str] = inspect.getsource) -> str:
        return link.ask("source", value) if issubclass(type(value), Remote) else local(value)

    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    random.seed = seeding(random.seed, "random")
    np.random.seed = seeding(np.random.seed, "numpy")
    inspect.getsource = source  # type: ignore[assignment]
