"""The decorators that compile kernels with numba, and the lifetime of their cached machine code."""

import atexit
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba import extending, njit

from embedlab import source_code
from embedlab.kernels.runtime.numba_internals import NO_RUNTIME, NO_WRAPPERS, enable_cache, set_cache_folder

_Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

# Left unset, fastmath is inherited from the caller that is compiled first, so results depend on that order.
_COMMON: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": False}
_STARTED = time.time()


def _ensure_cache_folder() -> None:
    """umap-learn cannot be imported if numba can write neither beside the source nor in the home folder."""
    try:
        njit(cache=True)(_ensure_cache_folder)
    except RuntimeError:
        with suppress(OSError):
            set_cache_folder(folder := tempfile.mkdtemp(prefix="embedlab-"))
            atexit.register(shutil.rmtree, folder, ignore_errors=True)


_ensure_cache_folder()


@cache
def _code_hash(module: str) -> str:
    """A hash of all the code that a kernel of `module` can contain."""
    return source_code.source_hash(source_code.with_imports(module))[:16]


@cache
def _clear_old_kernels(folder: Path) -> None:
    """numba gives each installation its own folders, and compiles again if a file has gone."""
    current = tuple(map(_code_hash, source_code.modules()))
    beside_sources = {file.with_name("__pycache__") for file in source_code.modules().values()}
    for each in {folder, *beside_sources}:
        with suppress(OSError):
            for file in each.glob("*.nb[ic]"):
                # What was written since this process started may be of newer code than its own.
                if not file.name.startswith(current) and file.stat().st_mtime < _STARTED:
                    file.unlink(missing_ok=True)


def _cached_njit(**options: Any) -> _Decorator:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        dispatcher = njit(**_COMMON | options)(function)
        if function.__module__ in source_code.modules():
            enable_cache(dispatcher, _code_hash(function.__module__), _clear_old_kernels)
        return dispatcher

    return decorate


njit_kernel: _Decorator = _cached_njit()
"""For a kernel that allocates."""

njit_noalloc: _Decorator = _cached_njit(**NO_RUNTIME)
"""For a kernel that neither allocates nor returns an array."""

njit_internal: _Decorator = njit(**_COMMON, **NO_RUNTIME, **NO_WRAPPERS)
"""The same for one that Python must never call. It compiles faster, and is cached within its caller."""

njit_inline: _Decorator = njit(**_COMMON, **NO_RUNTIME, **NO_WRAPPERS, forceinline=True)
"""A `njit_internal` that LLVM must inline."""

REASSOCIATE = {"reassoc", "contract", "nnan", "nsz"}
_FAST: dict[str, Any] = _COMMON | {"fastmath": REASSOCIATE}
njit_internal_fastmath: _Decorator = njit(**_FAST, **NO_RUNTIME, **NO_WRAPPERS)
"""A `njit_internal` with the flags of a `REASSOCIATE` kernel, whose rounding depends on those it inlines."""

intrinsic: _Decorator = extending.intrinsic
"""numba's own, whose annotation counts the typing context as an argument of the caller."""

literal_intrinsic: _Decorator = extending.intrinsic(prefer_literal=True)
"""An intrinsic that sees the values of its constant arguments."""


def njit_fastmath(flags: bool | set[str]) -> _Decorator:
    """A `njit_kernel` with these of LLVM's fast-math flags, or all of them."""
    return _cached_njit(fastmath=flags)
