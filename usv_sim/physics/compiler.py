"""How kernels are compiled and cached."""

import pickle
import sys
from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core import event, serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult

from usv_sim.physics.cache import read_cached, write_cached

Function = TypeVar("Function", bound=Callable[..., Any])

# Never fastmath=True, which also removes the checks for NaN.
_ARITHMETIC = {"contract", "nsz", "arcp"}
# Kernels allocate nothing, so they need no reference counts (_nrt).
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that other kernels call. It is inlined into them."""
    return numba.njit(fastmath=_ARITHMETIC, forceinline=True, **_OPTIONS)(function)


def subroutine(function: Function) -> Function:
    """Compile a kernel that is too large, or used in too many places, to be worth inlining."""
    return numba.njit(fastmath=_ARITHMETIC, **_OPTIONS)(function)


def vector_kernel(function: Function) -> Function:
    """Compile a kernel whose sums may be reordered, which lets LLVM vectorise them."""
    return numba.njit(fastmath=_ARITHMETIC | {"reassoc"}, forceinline=True, **_OPTIONS)(function)


class _CodeCache(NullCache):
    """In place of numba's, which misses an edit to a callee in another file, runs damaged code and needs a folder that
    it can write. It also loads everything that compiling would need, which is a third of a warm start.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._package, self._name = function.__module__.split(".")[1], f"{function.__module__}.{function.__name__}"

    def _key(self, sig: Any, codegen: Any) -> str:
        tools = sys.version, numba.__version__, np.__version__, numba.config.BOUNDSCHECK  # type: ignore[attr-defined]
        return f"{self._name} {sig} {codegen.magic_tuple()} {tools}"

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        data = read_cached(self._package, self._key(sig, target_context.codegen()))
        return data and CompileResult._rebuild(target_context, *pickle.loads(data))

    def save_overload(self, sig: Any, compiled: Any) -> None:
        write_cached(self._package, self._key(sig, compiled.codegen), serialize.dumps(compiled._reduce()))


def entry(function: Function) -> Function:
    """Compile a function that Python calls, and keep the result in the user's cache."""
    compiled: Any = numba.njit(fastmath=_ARITHMETIC, nogil=True, **_OPTIONS)(function)
    compiled._cache = _CodeCache(function)
    return compiled


class _CompileNotice(event.Listener):
    """Explains the wait, once, when the cache does not have one of our functions."""

    told = False

    def on_start(self, event: Any) -> None:
        if not self.told and event.data["dispatcher"].py_func.__module__.startswith("usv_sim."):
            self.told = True
            print("usv_sim: compiling for first use. This can take half a minute.", file=sys.stderr)

    def on_end(self, event: Any) -> None:
        pass


_notice = _CompileNotice()
event.register("numba:compile", _notice)


def has_compiled() -> bool:
    """Whether this process found the cache cold."""
    return _notice.told
