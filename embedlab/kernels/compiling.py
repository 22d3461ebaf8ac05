"""Decorators for hot kernels."""

from collections.abc import Callable
from typing import Any

from numba import extending, njit

_Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

# Without its runtime numba cannot allocate, and does not count references to arrays. That count is
# atomic: it would cost more than a step of a walk, and make threads fight over one cache line.
_LEAN: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}
_UNWRAPPED: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}

lean: _Decorator = njit(cache=True, **_LEAN)
"""For a kernel that neither allocates nor returns an array."""

inner: _Decorator = njit(**_LEAN, **_UNWRAPPED)
"""The same for one that Python must never call. It compiles faster, and is cached within its caller."""

intrinsic: _Decorator = extending.intrinsic
"""numba's own, whose annotation counts the typing context as an argument of the caller."""
