"""The two ends of the link. The submission trusts the tests, and the tests trust nothing."""

import copy
import inspect
import pickle
import random
import types
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from linbook.coursework.crossing._channel import Channel
from linbook.coursework.crossing._folder import Folder
from linbook.coursework.crossing._link import Link
from linbook.coursework.crossing._plain import is_hollow
from linbook.coursework.crossing._remote import OPINIONS, Linked, Remote

_LABELS = {"__name__", "__qualname__", "__module__", "__doc__"}
_GIVE_VALUES = {"call", "get", "getattr", "getitem", "next", "array"}
_BY_NAME = {"getattr", "setattr"}
_INTERNALS = (types.FrameType, types.CodeType, types.TracebackType, types.ModuleType)
_EMPTY = "nothing"


class SubmissionSide(Link):
    def __init__(
        self, channel: Channel, folder: Folder, services: dict[str, Callable[..., Any]]
    ) -> None:
        super().__init__(channel, folder)
        self._services = services

    def serve(self) -> None:
        while True:
            self.answer(self._receive())

    def _perform(self, operation: str, arguments: list[Any], options: dict[str, Any]) -> Any:
        if operation in self._services:
            return self._services[operation](*arguments)
        return super()._perform(operation, arguments, options)

    def _receive(self) -> dict[str, Any]:
        message = super()._receive()
        for name, state in self.decode(message["seeds"]).items():
            (random.setstate if name == "random" else np.random.set_state)(state)
        return message

    def _borrow(self, encoded: dict[str, Any]) -> Any:
        return (
            pickle.loads(encoded["pickled"]) if "pickled" in encoded else super()._borrow(encoded)
        )


class TestSide(Link):
    """An answer gets a liberty only in a test in which the master's solution takes it too.

    The liberties are to be an object that answers for itself (`OPINIONS`), to be empty, and to
    change an argument. Each can pass a test with no work done, and some questions need each.
    """

    def __init__(self, channel: Channel, folder: Path, protected: Collection[str]) -> None:
        super().__init__(channel, Folder(folder, protected))
        self._path = folder
        self.withheld: set[str] = set()  # files that an answer gets only if a test names them
        self._seeded: set[str] = set()
        self.begin_test(None)

    def begin_test(self, allowed: Collection[str] | None, *, keeps_arguments: bool = False) -> None:
        """With `allowed` as None, everything is allowed, and `taken` says what was used."""
        self._allowed, self._keeps_arguments = allowed, keeps_arguments
        self.taken: set[str] = set()

    def note_seed(self, module: str) -> None:
        self._seeded.add(module)

    def ask(self, operation: str, /, *arguments: Any, **options: Any) -> Any:
        if operation in OPINIONS and not self._may(operation):
            return self._on_plain_value(operation, *arguments)
        if operation == "call":
            self._release_files([*arguments, *options.values()])
        result = super().ask(operation, *arguments, **options)
        if operation in _GIVE_VALUES and is_hollow(result) and not self._may(_EMPTY):
            raise ValueError("The answer is empty, or masked.")
        return result

    def _may(self, liberty: str) -> bool:
        self.taken.add(liberty)
        return self._allowed is None or liberty in self._allowed

    def _on_plain_value(self, operation: str, value: Any, *arguments: Any) -> Any:
        if operation == "getattr" and not issubclass(type(value), Remote):
            raise AttributeError(arguments[0])
        try:
            plain = super().ask("plain", value)
        except (TypeError, ValueError):
            plain = value
        if issubclass(type(plain), Linked) or is_hollow(plain):
            refusal = AttributeError if operation == "getattr" else TypeError
            raise refusal(f"The test needs plain data, not a {type(value).__name__} object.")
        return OPINIONS[operation](plain, *arguments)

    def _take_change(self, position: int, argument: Any, contents: Any) -> Any:
        if not self._may(f"changes {position}") and self._keeps_arguments:
            argument = copy.deepcopy(argument)
        return super()._take_change(position, argument, contents)

    def _perform(self, operation: str, arguments: list[Any], options: dict[str, Any]) -> Any:
        """An answer may use what a test gave it, but not look inside it."""
        name = arguments[1] if operation in _BY_NAME else ""
        is_lent = id(arguments[0]) in self._handles and type(name) is str
        if is_lent and (operation, name) == ("getattr", "__signature__"):
            return _without_defaults(arguments[0])
        if not is_lent or operation == "source" or (name[:1] == "_" and name not in _LABELS):
            refusal = AttributeError if operation in _BY_NAME else TypeError
            raise refusal("That part of the test is out of an answer's reach.")
        return super()._perform(operation, arguments, options)

    def _lend(self, value: Any) -> dict[str, Any]:
        if issubclass(type(value), _INTERNALS):
            raise TypeError(f"A test cannot give an answer a {type(value).__name__}.")
        if not issubclass(type(value), Linked) and not isinstance(value, dict):
            with suppress(Exception):  # what the test itself defines cannot be pickled
                return {"pickled": pickle.dumps(value)}
        return super()._lend(value)

    def _release_files(self, arguments: list[Any]) -> None:
        for value in arguments if self.withheld else ():
            if type(value) in (list, tuple):
                self._release_files(value)
            elif issubclass(type(value), str | Path) and Path(value).name:
                for name in [n for n in self.withheld if Path(n).is_relative_to(value)]:
                    self.withheld.remove(name)
                    (self._path / name).touch()  # which sends it

    def _send(self, message: dict[str, Any]) -> None:
        states = {"random": random.getstate, "numpy": np.random.get_state}
        seeds = {module: states[module]() for module in self._seeded}  # type: ignore[operator]
        self._seeded.clear()
        super()._send(message | {"seeds": self.encode(seeds)})


def _without_defaults(function: Any) -> inspect.Signature:
    """Libraries ask how many arguments a function takes. Its defaults may be the test's data."""
    parameters = inspect.signature(function).parameters.values()
    hidden = (p.replace(default=p.empty if p.default is p.empty else None) for p in parameters)
    return inspect.Signature([p.replace(annotation=p.empty) for p in hidden])
