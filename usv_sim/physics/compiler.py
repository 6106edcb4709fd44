"""How kernels are compiled and cached."""

import hashlib
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.core.caching import FunctionCache

Function = TypeVar("Function", bound=Callable[..., Any])

# Never fastmath=True, which also removes the checks for NaN.
_ARITHMETIC = {"contract", "nsz", "arcp"}
# Kernels allocate nothing, so they need no reference counts (_nrt).
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


@cache
def cache_folder(package: str) -> Path:
    """numba's cache misses an edit to a callee in another file, so key it by every file that a kernel may call."""
    digest = hashlib.sha256(str(numba.config.BOUNDSCHECK).encode())  # type: ignore[attr-defined]
    for folder in sorted({"physics", package}):
        for source in sorted((Path(__file__).parents[1] / folder).rglob("*.py")):
            digest.update(source.read_bytes())
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "usv_sim", digest.hexdigest()[:16])


def kernel(function: Function) -> Function:
    """Compile a function that other kernels call. It is inlined into them."""
    return numba.njit(fastmath=_ARITHMETIC, forceinline=True, **_OPTIONS)(function)


def subroutine(function: Function) -> Function:
    """Compile a kernel that is too large, or used in too many places, to be worth inlining."""
    return numba.njit(fastmath=_ARITHMETIC, **_OPTIONS)(function)


def vector_kernel(function: Function) -> Function:
    """Compile a kernel whose sums may be reordered, which lets LLVM vectorise them."""
    return numba.njit(fastmath=_ARITHMETIC | {"reassoc"}, forceinline=True, **_OPTIONS)(function)


class _QuickCache(FunctionCache):
    """numba's own, less its loading of everything that compiling would need, which is a third of a warm start."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return self._load_overload(sig, target_context)
        except Exception:  # damaged, in any of the ways that a pickle can be: compile it again
            self.flush()
            return None


def entry(function: Function) -> Function:
    """Compile a function that Python calls, and keep the result in the user's cache."""
    config: Any = numba.config
    usual, config.CACHE_DIR = config.CACHE_DIR, str(cache_folder(function.__module__.split(".")[1]))
    try:
        compiled: Any = numba.njit(fastmath=_ARITHMETIC, nogil=True, **_OPTIONS)(function)
        compiled._cache = _QuickCache(function)
        return compiled
    finally:
        config.CACHE_DIR = usual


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
