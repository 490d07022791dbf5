"""Compiles a word measure into the C function that csrc/lexical/user_measure.hpp calls."""

import functools
import math
from typing import Any

import numba
from numba import types
from numba.core import cgutils
from numba.core.errors import NumbaError
from numba.extending import intrinsic, is_jitted

# UserMeasure::Function, with the address of the bytes as a number.
_MATRIX = types.int64(
    types.intp, types.CPointer(types.int64), types.int64, types.int64, types.CPointer(types.float32)
)
_intrinsic: Any = intrinsic  # its stubs don't know that Numba passes the first argument


def as_dispatcher(function: Any) -> Any:
    return function if is_jitted(function) else _jitted(function)


@functools.lru_cache(maxsize=32)
def compile_measure(measure: Any) -> Any:
    """The loop is compiled with the measure, so a pair of words costs no call through a pointer."""

    def fill(base: int, words: Any, rows: int, columns: int, out: Any) -> int:
        for row in range(rows):
            first = _string(base, words, row)
            for column in range(columns):
                second = _string(base, words, rows + column)
                cell = row * columns + column
                try:
                    out[cell] = measure(first, second)
                except Exception:
                    return cell
                if math.isnan(out[cell]):
                    return cell
        return rows * columns

    try:
        return numba.cfunc(_MATRIX)(fill)
    except NumbaError as error:
        raise TypeError(
            f"Numba can't compile {measure.__name__!r} as a function from two str to a number"
        ) from error


@functools.lru_cache(maxsize=32)
def _jitted(function: Any) -> Any:
    return numba.njit(function)


@_intrinsic
def _view(typing_context: Any, address: Any, length: Any, width: Any, is_ascii: Any) -> Any:
    """A str over memory that it does not own, as Numba makes for a string constant."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        text = cgutils.create_struct_proxy(types.unicode_type)(context, builder)
        text.data = builder.inttoptr(arguments[0], text.data.type)
        text.length = arguments[1]
        text.kind = builder.trunc(arguments[2], text.kind.type)
        text.is_ascii = builder.trunc(arguments[3], text.is_ascii.type)
        text.hash = text.hash.type(-1)
        return text._getvalue()

    return types.unicode_type(types.int64, types.int64, types.int64, types.int64), generate


@numba.njit(inline="always")
def _string(base: int, words: Any, index: int) -> str:
    at = 4 * index  # UserMeasure::Word: offset, length, width, is_ascii
    return _view(base + words[at], words[at + 1], words[at + 2], words[at + 3])
