"""Plain data: the types that are copied from one process to the other.

Each is split into simpler values and joined again by its own constructor. So a value from a
submission can hold wrong numbers, but never behaviour of its own.
"""

import datetime
import math
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.lib.format import descr_to_dtype, dtype_to_descr
from scipy import sparse

_CONSTANTS = {"...": ..., "NotImplemented": NotImplemented, "NA": pd.NA, "NaT": pd.NaT} | {
    f"{kind.__module__}.{kind.__name__}": kind
    for kind in (
        *(bool, int, float, complex, str, list, tuple, dict, set),
        *(np.ndarray, np.float64, np.float32, np.int64, pd.Series, pd.DataFrame),
    )
}
_CONSTANT_NAMES = {id(value): name for name, value in _CONSTANTS.items()}
_BIT_GENERATORS = ("PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64")
_SPARSE_FORMATS = ("coo", "csr", "csc", "lil", "dok", "dia", "bsr")


class _Kind(NamedTuple):
    split: Callable[[Any], Iterable[Any]]
    join: Callable[..., Any]


def _collection(kind: type) -> _Kind:
    return _Kind(iter, lambda *items: kind(items))


def _mapping(kind: type) -> _Kind:
    return _Kind(lambda v: (list(v), list(v.values())), lambda k, v: kind(_paired(k, v)))


def _paired(keys: list[Any], values: list[Any]) -> dict[Any, Any]:
    return dict(zip(keys, values, strict=True))


def _fields(kind: type, *names: str) -> _Kind:
    return _Kind(lambda value: [getattr(value, name) for name in names], kind)


def _dated(kind: Any) -> _Kind:
    return _Kind(lambda value: [value.isoformat()], kind.fromisoformat)


def _split_array(array: np.ndarray) -> tuple[Any, ...]:
    order: Any = "F" if np.isfortran(array) else "C"
    data = array.ravel(order).tolist() if array.dtype.hasobject else array.tobytes(order)
    return dtype_to_descr(array.dtype), array.shape, order, array.flags.writeable, data


def _join_array(descr: Any, shape: Any, order: Any, writeable: bool, data: Any) -> np.ndarray:
    dtype = descr_to_dtype(descr)
    if dtype.hasobject:
        flat = np.fromiter(data, dtype, len(data))
    else:
        flat = np.frombuffer(bytearray(data), dtype)
    array = flat.reshape(shape, order=order)
    array.flags.writeable = writeable
    return array


def _split_scalar(scalar: np.generic) -> tuple[Any, ...]:
    array = np.asarray(scalar)
    return dtype_to_descr(array.dtype), array.tobytes()


def _column(labelled: Any) -> Any:
    return labelled.to_numpy() if isinstance(labelled.dtype, np.dtype) else labelled.array


def _split_frame(frame: pd.DataFrame) -> tuple[Any, ...]:
    return frame.index, frame.columns, *(_column(column) for _, column in frame.items())


def _join_frame(index: pd.Index, labels: pd.Index, *columns: Any) -> pd.DataFrame:
    series = {i: pd.Series(column, dtype=column.dtype) for i, column in enumerate(columns)}
    frame = pd.DataFrame(series, index=range(len(index)))
    return frame.set_axis(index).set_axis(labels, axis=1)


def _split_sparse(matrix: Any) -> tuple[Any, ...]:
    entries = matrix.tocoo()
    return sparse.isspmatrix(matrix), matrix.format, matrix.shape, entries.data, entries.coords


def _join_sparse(is_matrix: bool, form: str, shape: Any, data: Any, places: Any) -> Any:
    kind = sparse.coo_matrix if is_matrix else sparse.coo_array  # these check every index
    return kind((data, places), shape=shape).asformat(_one_of(_SPARSE_FORMATS, form))


def _join_generator(state: dict[str, Any]) -> np.random.Generator:
    bits = getattr(np.random, _one_of(_BIT_GENERATORS, state["bit_generator"]))(0)
    bits.state = state
    return np.random.Generator(bits)


def _one_of(names: tuple[str, ...], name: str) -> str:
    return names[names.index(name)]


_EXACT: dict[type, _Kind] = {
    int: _Kind(lambda v: [hex(v)], lambda text: int(text, 16)),
    float: _Kind(lambda v: [repr(v)], float),
    complex: _fields(complex, "real", "imag"),
    Fraction: _fields(Fraction, "numerator", "denominator"),
    Decimal: _Kind(lambda v: [str(v)], Decimal),
    range: _fields(range, "start", "stop", "step"),
    slice: _fields(slice, "start", "stop", "step"),
    **{kind: _collection(kind) for kind in (list, tuple, set, frozenset)},
    **{kind: _mapping(kind) for kind in (dict, OrderedDict, Counter)},
    deque: _Kind(lambda v: (list(v), v.maxlen), deque),
    defaultdict: _Kind(lambda v: (v.default_factory, dict(v)), defaultdict),
    **{kind: _dated(kind) for kind in (datetime.date, datetime.time, datetime.datetime)},
    datetime.timedelta: _fields(datetime.timedelta, "days", "seconds", "microseconds"),
    pd.Timestamp: _Kind(lambda v: [v.isoformat()], pd.Timestamp),
    pd.Timedelta: _fields(pd.Timedelta, "asm8"),
    pd.Interval: _fields(pd.Interval, "left", "right", "closed"),
    pd.Period: _Kind(lambda v: (str(v), v.freqstr), pd.Period),
    pd.RangeIndex: _Kind(
        lambda v: (v.start, v.stop, v.step, v.name), lambda *p: pd.RangeIndex(*p[:3], name=p[3])
    ),
    np.random.Generator: _Kind(lambda v: [v.bit_generator.state], _join_generator),
}
# A subclass of one of these crosses as the first that fits it.
_FAMILIES: dict[type, _Kind] = {
    np.ma.MaskedArray: _Kind(lambda v: (np.asarray(v), np.ma.getmaskarray(v)), np.ma.MaskedArray),
    np.matrix: _Kind(lambda v: [np.asarray(v)], lambda array: array.view(np.matrix)),
    np.ndarray: _Kind(lambda v: _split_array(np.asarray(v)), _join_array),
    np.generic: _Kind(_split_scalar, lambda d, data: _join_array(d, (), "C", True, data)[()]),
    np.dtype: _Kind(lambda v: [dtype_to_descr(v)], descr_to_dtype),
    pd.DataFrame: _Kind(_split_frame, _join_frame),
    pd.Series: _Kind(
        lambda v: (_column(v), v.index, v.name), lambda c, i, name: pd.Series(c, i, c.dtype, name)
    ),
    pd.MultiIndex: _Kind(
        lambda v: map(v.get_level_values, range(v.nlevels)), lambda *v: pd.MultiIndex.from_arrays(v)
    ),
    pd.Index: _Kind(lambda v: (_column(v), v.name), lambda c, n: pd.Index(c, c.dtype, name=n)),
    pd.Categorical: _Kind(lambda v: (v.codes, v.categories, v.ordered), pd.Categorical.from_codes),
    pd.api.extensions.ExtensionArray: _Kind(lambda v: (list(v), str(v.dtype)), pd.array),
    sparse.sparray: _Kind(_split_sparse, _join_sparse),
    sparse.spmatrix: _Kind(_split_sparse, _join_sparse),
}
_KINDS = {kind.__name__: parts for kind, parts in (_EXACT | _FAMILIES).items()}
MUTABLE = (list, tuple, dict, set, deque, np.ndarray, pd.Series, pd.DataFrame, np.random.Generator)


def encode(value: Any, other: Callable[[Any], Any]) -> Any:
    """`value` as JSON and bytes. `other` encodes, as a dict, any part that is not plain."""
    kind = type(value)
    if value is None or kind is str or kind is bool or kind is bytes:
        return value
    if (kind is float and math.isfinite(value)) or (kind is int and abs(value) < 2**63):
        return value
    if kind not in _EXACT:
        if id(value) in _CONSTANT_NAMES:
            return ["constant", _CONSTANT_NAMES[id(value)]]
        families = (family for family in _FAMILIES if issubclass(kind, family))
        if (kind := next(families, object)) is object:
            return other(value)
    return [kind.__name__, *(encode(part, other) for part in _KINDS[kind.__name__].split(value))]


def decode(encoded: Any, other: Callable[[dict[str, Any]], Any]) -> Any:
    if type(encoded) is dict:
        return other(encoded)
    if type(encoded) is not list:
        return encoded
    name, *parts = encoded
    if name == "constant":
        return _CONSTANTS[parts[0]]
    return _KINDS[name].join(*(decode(part, other) for part in parts))


def update(old: Any, new: Any) -> None:
    """Give an argument the contents that a call left in its copy."""
    if isinstance(old, np.ndarray):
        if old.flags.writeable:
            old[...] = new
    elif isinstance(old, np.random.Generator):
        old.bit_generator.state = new.bit_generator.state
    elif isinstance(old, pd.Series | pd.DataFrame):
        type(old).__init__(old, new)
    elif isinstance(old, tuple):
        for part, changed in zip(old, new, strict=True):
            if isinstance(part, MUTABLE):
                update(part, changed)
    elif isinstance(old, list | deque):
        old.clear()
        old.extend(new)
    elif isinstance(old, dict | set):
        old.clear()
        old.update(new)
    else:  # such as a model, of which only the results of fitting are taken
        vars(old).update({name: value for name, value in new.items() if name.endswith("_")})


def is_hollow(value: Any) -> bool:
    """Whether it is empty, or holds an empty or masked array. NumPy finds such near anything."""
    parts = _parts(value)
    return _lacks_numbers(value) or (parts is not None and all(map(is_hollow, parts)))


def _lacks_numbers(value: Any) -> bool:
    if issubclass(kind := type(value), np.ndarray | pd.Series | pd.DataFrame | pd.Index):
        return not value.size or (issubclass(kind, np.ma.MaskedArray) and np.ma.is_masked(value))
    return any(map(_lacks_numbers, _parts(value) or ()))


def _parts(value: Any) -> Iterable[Any] | None:
    if issubclass(type(value), dict):  # not `isinstance`, which believes a stand-in
        return value.values()
    return value if issubclass(type(value), list | tuple | set | frozenset | deque) else None
