"""Decorators for hot kernels."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Callable
from typing import Any

from numba import config, extending, njit


def _find_a_cache() -> None:
    """numba refuses to start if it can write neither beside the source nor in the home folder."""
    try:
        njit(cache=True)(_find_a_cache)
    except RuntimeError:
        config.CACHE_DIR = os.environ["NUMBA_CACHE_DIR"] = folder = tempfile.mkdtemp(prefix="embedlab-")  # type: ignore[attr-defined]
        atexit.register(shutil.rmtree, folder, ignore_errors=True)


_find_a_cache()

_Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

# Without its runtime numba cannot allocate, and does not count references to arrays. That count is
# atomic: it would cost more than a step of a walk, and make threads fight over one cache line.
_LEAN: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}
_UNWRAPPED: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}

kernel: _Decorator = njit(cache=True, nogil=True, error_model="numpy")
"""For a kernel that allocates."""

lean: _Decorator = njit(cache=True, **_LEAN)
"""For a kernel that neither allocates nor returns an array."""

inner: _Decorator = njit(**_LEAN, **_UNWRAPPED)
"""The same for one that Python must never call. It compiles faster, and is cached within its caller."""

intrinsic: _Decorator = extending.intrinsic
"""numba's own, whose annotation counts the typing context as an argument of the caller."""


def fast(freedoms: bool | set[str]) -> _Decorator:
    """A `kernel` that may take these of LLVM's fast-math freedoms."""
    return njit(cache=True, nogil=True, error_model="numpy", fastmath=freedoms)
