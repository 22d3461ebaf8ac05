"""Every use of numba's private interfaces. `tests/kernels/runtime/test_numba_internals.py` checks each.

numba's own cache notices changes only in a function's file, not in what it calls. It also ignores whether
bounds are checked, and raises when it cannot write. No public interface changes these for one library.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, cgutils, codegen, config

NO_RUNTIME: dict[str, Any] = {"_nrt": False}
"""Options for code that cannot allocate, and so need not count references to arrays.

The count is atomic: it would cost more than a step of a walk, and threads would contend for its cache line.
"""

NO_WRAPPERS: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
"""Options that skip the code through which Python calls a function. Such a call then crashes."""


def set_cache_folder(folder: str) -> None:
    """Cache there the functions that are decorated from now on, in this process and its children."""
    config.CACHE_DIR = os.environ["NUMBA_CACHE_DIR"] = folder  # type: ignore[attr-defined]


def target_features() -> list[str]:
    """The processor features that numba compiles for, such as "+avx2". They are part of its cache's key."""
    chosen = config.CPU_FEATURES  # type: ignore[attr-defined]
    return (codegen.get_host_cpu_features() if chosen is None else chosen).split(",")


def _checking_bounds() -> bool:
    return bool(config.BOUNDSCHECK)  # type: ignore[attr-defined]


class _KernelCache(caching.FunctionCache):
    def __init__(self, function: Callable[..., Any], stamp: str, before_save: Callable[[Path], None]) -> None:
        super().__init__(function)
        self._before_save, self._checked = before_save, _checking_bounds()
        mode = "checked" if self._checked else "unchecked"
        # The stamp is in the file names too: after a failed write, a new index would point to old code.
        name = f"{stamp}-{numba.__version__}-{mode}-{self._impl.filename_base}"
        self._cache_file = caching.IndexDataCacheFile(self.cache_path, name, stamp)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(OSError):
            return super().load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        # numba reads NUMBA_BOUNDSCHECK again whenever it compiles.
        if self._checked == _checking_bounds():
            self._before_save(Path(self.cache_path))
            with suppress(OSError):
                super().save_overload(sig, data)


def enable_cache(dispatcher: Any, stamp: str, before_save: Callable[[Path], None]) -> None:
    """Keep machine code in files whose names start with `stamp`. `before_save` is given their folder."""
    with suppress(RuntimeError):  # No folder can be written.
        dispatcher._cache = _KernelCache(dispatcher.py_func, stamp, before_save)


def element_pointer(context: Any, builder: Any, signature: Any, args: Any, count: int) -> Any:
    """In an intrinsic, a pointer to the flat index `args[1]` of the contiguous array `args[0]`.

    Under `NUMBA_BOUNDSCHECK=1`, IndexError is raised unless `count` entries from there lie in the array.
    """
    array = context.make_array(signature.args[0])(context, builder, args[0])
    if count and context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, args[1], builder.sub(array.nitems, args[1].type(count - 1)))
    return builder.gep(array.data, [args[1]])
