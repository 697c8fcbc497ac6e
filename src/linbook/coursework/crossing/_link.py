"""Calls from one process into the other, made to behave like calls within one.

A call carries its arguments, and brings back its result or exception, its changes to those
arguments, and what it printed, warned of and wrote. Each side decides what the other may ask.
"""

import io
import warnings
from contextlib import ExitStack, redirect_stdout
from typing import Any

import numpy as np

from linbook.coursework.crossing import _plain
from linbook.coursework.crossing._channel import Channel, Closed
from linbook.coursework.crossing._folder import Folder
from linbook.coursework.crossing._remote import (
    BASES,
    OPERATIONS,
    Linked,
    describe,
    lineage,
    loaded_classes,
    stand_in,
)

_MOST_PRINTED = 100_000  # characters
_MOST_WARNINGS = 20


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(_MOST_PRINTED - self.tell(), 0)])
        return len(text)


class Link:
    def __init__(self, channel: Channel, folder: Folder) -> None:
        self._channel, self._folder = channel, folder
        self._lent: list[Any] = []  # by handle
        self._handles: dict[int, int] = {}
        self._borrowed: dict[int, Any] = {}

    def ask(self, operation: str, /, *arguments: Any, **options: Any) -> Any:
        values = [*arguments, *options.values()]
        encoded = list(map(self.encode, values))
        if operation == "getattr":  # of the original, even if its items were copied
            encoded[0] = {"yours": values[0]._handle}
        self._send(
            {"ask": operation, "values": encoded, "names": list(options), "errstate": np.geterr()}
        )
        while "ask" in (reply := self._receive()):
            self.answer(reply)
        for position, contents in reply["changed"]:
            values[position] = self._take_change(position, values[position], self.decode(contents))
        print(end=reply["printed"])
        for category, text in reply["warnings"]:
            warnings.warn(text, _library_class(category, Warning), stacklevel=3)
        if "error" in reply:
            kind, text = self._exception_type(reply["error"]), str(reply["text"])
            error = kind.__new__(kind)  # whatever arguments its constructor wants
            error.args = (text,)
            raise error
        return values[reply["argument"]] if "argument" in reply else self.decode(reply["value"])

    def answer(self, request: dict[str, Any]) -> None:
        values = list(map(self.decode, request["values"]))
        first_named = len(values) - len(request["names"])
        options = dict(zip(request["names"], values[first_named:], strict=True))
        copies = [i for i, value in enumerate(values) if self._is_copy(value, request["values"][i])]
        before = {i: self._contents(values[i]) for i in copies}
        reply: dict[str, Any]
        printed, caught = _Printed(), []
        with ExitStack() as stack:
            if (
                request["ask"] in OPERATIONS
            ):  # a notebook's own statements may change these for good
                stack.enter_context(redirect_stdout(printed))
                stack.enter_context(np.errstate(**request["errstate"]))
                caught = stack.enter_context(warnings.catch_warnings(record=True))
            try:
                result = self._perform(request["ask"], values[:first_named], options)
                same = [i for i in before if values[i] is result]
                reply = {"argument": same[0]} if same else {"value": self.encode(result)}
            except Closed:
                raise
            except BaseException as error:
                reply = {"error": self._describe_exception(type(error)), "text": _text(error)}
        after = ((i, self._contents(values[i])) for i in before)
        reply["changed"] = [(i, contents) for i, contents in after if contents != before[i]]
        reply["warnings"] = [(lineage(w.category), str(w.message)) for w in caught[:_MOST_WARNINGS]]
        self._send(reply | {"printed": printed.getvalue()})

    def encode(self, value: Any) -> Any:
        return _plain.encode(value, self._lend)

    def decode(self, encoded: Any) -> Any:
        return _plain.decode(encoded, self._borrow)

    def _perform(self, operation: str, arguments: list[Any], options: dict[str, Any]) -> Any:
        return OPERATIONS[operation](*arguments, **options)

    def _is_copy(self, value: Any, encoded: Any) -> bool:
        """Whether a change to this argument must be sent back."""
        is_object = type(encoded) is dict and "pickled" in encoded and not callable(value)
        if type(encoded) is dict and "yours" in encoded:
            return False
        return issubclass(type(value), _plain.MUTABLE) or (is_object and hasattr(value, "__dict__"))

    def _contents(self, value: Any) -> Any:
        return self.encode(value if issubclass(type(value), _plain.MUTABLE) else vars(value))

    def _take_change(self, position: int, argument: Any, contents: Any) -> Any:
        """Returns what holds the new contents."""
        _plain.update(argument, contents)
        return argument

    def _send(self, message: dict[str, Any]) -> None:
        self._channel.send(message | {"files": self._folder.changes()})

    def _receive(self) -> dict[str, Any]:
        message = self._channel.receive()
        if not isinstance(message, dict) or "files" not in message:
            self._channel.close()
        self._folder.take(message["files"])
        return message

    def _handle(self, value: Any) -> int:
        if id(value) not in self._handles:
            self._handles[id(value)] = len(self._lent)
            self._lent.append(value)
        return self._handles[id(value)]

    def _lend(self, value: Any) -> dict[str, Any]:
        kind = type(value)
        if issubclass(kind, Linked) and not issubclass(kind, _plain.MUTABLE):
            return {"yours": value._handle}
        if issubclass(kind, type) and issubclass(value, Exception):
            return {"exception": self._describe_exception(value)}
        lent = {"mine": self._handle(value), "described": describe(value)}
        for base in kind.__mro__:
            if base.__module__ == "builtins" and base.__name__ in BASES:
                return lent | {"copy": self.encode(BASES[base.__name__](value))}
        return lent

    def _borrow(self, encoded: dict[str, Any]) -> Any:
        if "yours" in encoded:
            return self._lent[encoded["yours"]]
        if "exception" in encoded:
            return self._exception_type(encoded["exception"])
        handle = encoded["mine"]
        if "copy" in encoded:
            return stand_in(self, handle, encoded["described"], self.decode(encoded["copy"]))
        if handle not in self._borrowed:
            self._borrowed[handle] = stand_in(self, handle, encoded["described"])
        return self._borrowed[handle]

    def _describe_exception(self, kind: type) -> dict[str, Any]:
        return {"handle": self._handle(kind), "lineage": lineage(kind)}

    def _exception_type(self, described: dict[str, Any]) -> type[Exception]:
        """The same class if a library defines it, or else a namesake with the same ancestor."""
        known = _library_class(described["lineage"], Exception)
        name, shows_text = described["lineage"][0][1], known.__str__ is Exception.__str__
        if known.__name__ == name and (shows_text or known in (KeyError, AttributeError)):
            return known
        namesake = type(name, (known,), {"__str__": Exception.__str__, "__module__": "builtins"})
        return self._borrowed.setdefault(described["handle"], namesake)


def _library_class(names: list[list[str]], base: Any) -> Any:
    return next((kind for kind in loaded_classes(names) if issubclass(kind, base)), base)


def _text(error: BaseException) -> str:
    is_one_text = len(error.args) == 1 and isinstance(error.args[0], str)
    return error.args[0] if is_one_text else str(error)
