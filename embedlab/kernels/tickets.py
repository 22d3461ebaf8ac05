"""A queue of numbered tasks that threads share without leaving their kernel.

Returning to Python at each barrier would mean waiting for the GIL thousands of times a second.
A thread only ever waits for tasks that others have begun, so any number of threads may join.
"""

import sys
from typing import Any

import numpy as np
from numba import types

from embedlab.kernels.compiling import inner, intrinsic

_TAKEN, _FINISHED = 0, 16  # a cache line apart
_give_way = types.ExternalFunction(
    "SwitchToThread" if sys.platform == "win32" else "sched_yield", types.intc()
)


def new_queue() -> np.ndarray:
    return np.zeros(_FINISHED + 1, np.int64)


@intrinsic
def _fetch_add(_: Any, array: Any, index: Any, amount: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        return builder.atomic_rmw("add", builder.gep(data, [args[1]]), args[2], "seq_cst")

    return types.int64(array, types.intp, types.int64), emit


@inner
def take(queue: np.ndarray) -> int:
    """The number of the next task."""
    return _fetch_add(queue, _TAKEN, 1)


@inner
def finish(queue: np.ndarray) -> None:
    _fetch_add(queue, _FINISHED, 1)


@inner
def wait(queue: np.ndarray, count: int) -> None:
    """Return once `count` tasks are finished."""
    while _fetch_add(queue, _FINISHED, 0) < count:
        _give_way()
