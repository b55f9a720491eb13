"""Hot loops are written once, as plain functions over numpy arrays, in modules that do not import numba.

A small input calls such a kernel as it is, and so never waits for a compiler. A large one calls
`compiled(kernel)`, which releases the GIL, so that threads use all cores.
"""

import sys
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any, SupportsInt, TypeVar, cast

Kernel = TypeVar("Kernel", bound=Callable[..., Any])


def popcount(word: SupportsInt) -> int:
    """The number of set bits of an unsigned word."""
    return int(word).bit_count()


def lowest_bit(word: SupportsInt) -> int:
    """The position of the lowest set bit of a nonzero word."""
    return (int(word) & -int(word)).bit_length() - 1


def compiled(kernel: Kernel) -> Kernel:
    """The kernel compiled by numba, with the kernels of its module, and cached on disk."""
    return cast(Kernel, _compiled_module(kernel.__module__)[kernel.__name__])


@cache
def _compiled_module(name: str) -> dict[str, Any]:
    import numba

    namespace = dict(vars(sys.modules[name]))
    for key, value in list(namespace.items()):
        if value is popcount or value is lowest_bit:
            namespace[key] = _instruction(value is popcount)
        elif isinstance(value, FunctionType) and value.__module__ == name:
            twin = FunctionType(value.__code__, namespace, key, value.__defaults__)
            try:
                namespace[key] = numba.njit(twin, cache=True, nogil=True)
            except RuntimeError:  # no folder can hold the cache
                namespace[key] = numba.njit(twin, nogil=True)
    return namespace


def _instruction(count: bool) -> Any:
    from numba import extending, types

    def typing(context: Any, word: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            x = context.cast(builder, args[0], word, types.uint64)
            return builder.ctpop(x) if count else builder.cttz(x, context.get_constant(types.boolean, False))

        return types.int64(word), emit

    return extending.intrinsic(typing)
