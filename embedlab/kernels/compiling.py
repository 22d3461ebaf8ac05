"""Decorators for hot kernels."""

from collections.abc import Callable
from typing import Any

from numba import extending, njit

# Without its runtime numba cannot allocate, and does not count references to arrays. That count is
# atomic: it would cost more than a step of a walk, and make threads fight over one cache line.
lean = njit(cache=True, nogil=True, error_model="numpy", _nrt=False)
"""For a kernel that neither allocates nor returns an array."""

inner = njit(nogil=True, error_model="numpy", _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)
"""The same for one that Python must never call. It compiles faster, and is cached within its caller."""

intrinsic: Callable[..., Callable[..., Any]] = extending.intrinsic
"""numba's own, whose annotation counts the typing context as an argument of the caller."""
