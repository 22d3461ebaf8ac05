"""A map's large arrays, which the browser fetches by their digest, so that a rerun need not carry them."""

import base64
import threading
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from starlette.requests import Request
from starlette.responses import Response

from embedlab.figures.maps.packing import Packed

FOLDER = "arrays"
MAX_INLINE_BYTES = 8000

_lock = threading.Lock()
_arrays: WeakValueDictionary[str, np.ndarray] = WeakValueDictionary()


def shared(part: Any, held: list[np.ndarray]) -> Any:
    """A figure with each small array written out, and an address for each large one.

    An address answers for as long as `held` is kept.
    """
    if isinstance(part, dict):
        return {name: shared(value, held) for name, value in part.items()}
    if isinstance(part, list):
        return [shared(value, held) for value in part]
    return _reference(part, held) if isinstance(part, Packed) else part


def _reference(packed: Packed, held: list[np.ndarray]) -> dict[str, str]:
    named = {"dtype": packed.dtype, "digest": packed.digest}
    if packed.array.nbytes <= MAX_INLINE_BYTES:
        return named | {"bdata": base64.b64encode(packed.array.tobytes()).decode()}
    with _lock:
        held.append(_arrays.setdefault(packed.digest, packed.array))
    return named | {"address": f"{FOLDER}/{packed.digest}"}


async def array_response(request: Request) -> Response:
    """The array's bytes or, with `start` and `stop`, those of a slice."""
    if (array := _arrays.get(request.path_params["digest"])) is None:
        return Response("No map shows this array.", 404)
    try:
        start, stop = (
            int(request.query_params.get("start", 0)),
            int(request.query_params.get("stop", len(array))),
        )
    except ValueError:
        return Response("start and stop must be whole numbers.", 400)
    # Naming an encoding spares it from being compressed, which would hold up every visitor.
    headers = {"Content-Encoding": "identity", "Cache-Control": "no-store"}
    return Response(array[start:stop].tobytes(), 200, headers, "application/octet-stream")
