"""Stand-ins for what is not plain data, such as a function or a model in the other process."""

import builtins
import copy
import inspect
import operator
import sys
import types
from collections.abc import Callable
from functools import cache
from typing import Any, Protocol

import numpy as np

_ARITHMETIC = ("add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "pow", "and", "or")
_COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")


def _reflected(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda right, left: operation(left, right)


def _own_method(name: str) -> Callable[[Any, Any], Any]:
    return lambda value, other: getattr(type(value), name)(value, other)


def _as_plain(value: Any) -> Any:
    """The numbers in a tensor, a symbolic constant or a dictionary's view."""
    if isinstance(value, type({}.keys())):
        return set(value)
    if isinstance(value, type({}.values())):
        return list(value)
    return np.asarray(value) if hasattr(value, "__array__") else float(value)


# Reading a value tells it nothing of what a test expects.
READINGS: dict[str, Callable[..., Any]] = {
    **{
        f.__name__: f for f in (bool, int, float, complex, str, repr, format, hash, len, iter, next)
    },
    "call": operator.call,
    "getitem": operator.getitem,
    "index": operator.index,
    "array": np.asarray,
    "deepcopy": copy.deepcopy,
    "plain": _as_plain,
    "source": inspect.getsource,
}
# These leave the verdict to the value: an object may equal everything, or differ from it by zero.
OPINIONS: dict[str, Callable[..., Any]] = {
    **{
        name: getattr(operator, f"__{name}__")
        for name in (*_ARITHMETIC, *_COMPARISONS, "neg", "abs", "contains", "setitem", "delitem")
    },
    **{f"r{name}": _reflected(getattr(operator, f"__{name}__")) for name in _ARITHMETIC},
    "round": round,
    "getattr": getattr,
    "setattr": setattr,
    "instancecheck": lambda kind, value: isinstance(value, kind),
    "enter": lambda value: value.__enter__(),
    "exit": lambda value, *_: value.__exit__(None, None, None),
}
# One side of an operator only. The asker tries the other, or the two would ask each other for ever.
OPERATIONS = (
    READINGS
    | OPINIONS
    | {
        name: _own_method(f"__{name}__")
        for name in (*_COMPARISONS, *_ARITHMETIC, *(f"r{name}" for name in _ARITHMETIC))
    }
)
_HAND_WRITTEN = {"array", "deepcopy", "getattr", "setattr", "exit", "plain", "source"}
_FORWARDED = OPERATIONS.keys() - _HAND_WRITTEN
# The value of a subclass of one of these is copied, and its other attributes are asked for.
BASES: dict[str, Callable[[Any], Any]] = {
    "tuple": tuple,
    "list": list,
    "dict": dict,
    "set": set,
    "float": float.__float__,
    "int": int.__int__,
    "str": str.__str__,
}


class Asker(Protocol):
    def ask(self, operation: str, /, *arguments: Any, **options: Any) -> Any: ...


class Linked:
    """Has a counterpart in the other process."""

    _link: Asker
    _handle: int

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("__array", "__cuda")):  # NumPy would follow the address in the answer
            raise AttributeError(name)
        return self._link.ask("getattr", self, name)


class Remote(Linked):
    _ancestors: list[list[str]]

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """A class with the ancestors that this process knows too, for `isinstance`."""
        if ["builtins", "function"] in self._ancestors:
            return types.FunctionType
        known = [c for c in loaded_classes(self._ancestors) if c.__module__ != "builtins"]
        return _descendant(type(self).__name__, *known) if known else type(self)

    def __setattr__(self, name: str, value: Any) -> None:
        self._link.ask("setattr", self, name, value)

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return np.asarray(self._link.ask("array", self), dtype)

    def __deepcopy__(self, memo: Any) -> Any:
        return self._link.ask("deepcopy", self)

    def __exit__(self, *error: Any) -> None:
        self._link.ask("exit", self)


def lineage(kind: type) -> list[list[str]]:
    return [[str(ancestor.__module__), ancestor.__name__] for ancestor in kind.__mro__]


def loaded_classes(names: list[list[str]]) -> list[type]:
    """Those of a lineage that a library has already defined here. Nothing is imported."""
    found = (vars(sys.modules[module]).get(name) for module, name in names if module in sys.modules)
    return [kind for kind in found if isinstance(kind, type)]


@cache
def _descendant(name: str, *ancestors: type) -> type:
    is_known = ancestors[0].__name__ == name
    return ancestors[0] if is_known else types.new_class(name, ancestors)


def describe(value: Any) -> dict[str, Any]:
    """What the other process needs to make a stand-in."""
    kind = type(value)
    return {
        "type": kind.__name__,
        "can": sorted(name for name in _FORWARDED if _defines(kind, f"__{name}__")),
        "ancestors": lineage(kind),
    }


def _defines(kind: type, method: str) -> bool:
    found = (vars(ancestor)[method] for ancestor in kind.__mro__ if method in vars(ancestor))
    return next(found, None) is not None


def stand_in(link: Asker, handle: int, described: dict[str, Any], copied: Any = None) -> Linked:
    name = str(described["type"])
    if copied is None:
        value = _remote_type(name, frozenset(described["can"]) & _FORWARDED)()
    else:
        value = _subclass(name, type(copied).__name__)(copied)
    for key, field in ("_link", link), ("_handle", handle), ("_ancestors", described["ancestors"]):
        object.__setattr__(value, key, field)
    return value


@cache
def _remote_type(name: str, operations: frozenset[str]) -> type:
    def forward(operation: str) -> Callable[..., Any]:
        return lambda self, /, *given, **options: self._link.ask(operation, self, *given, **options)

    methods: dict[str, Any] = {f"__{op}__": forward(op) for op in operations}
    for special in "__doc__", "__dict__":
        methods[special] = property(lambda self, special=special: self.__getattr__(special))  # type: ignore[misc]
    return type(name, (Remote,), methods)


@cache
def _subclass(name: str, base: str) -> type:
    if base not in BASES:
        raise TypeError(f"{name} cannot be a kind of {base}")
    return type(name, (getattr(builtins, base), Linked), {})
