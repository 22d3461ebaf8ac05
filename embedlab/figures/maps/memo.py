"""Keeping what is derived from a graph or a colouring, because a page is drawn again at every click."""

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

ValueT = TypeVar("ValueT")

_derived: WeakKeyDictionary[object, dict[object, Any]] = WeakKeyDictionary()


def memoised(owner: object, key: object, compute: Callable[[], ValueT]) -> ValueT:
    """What `compute` gives, kept for as long as `owner` lives. It must not refer to `owner`."""
    known = _derived.setdefault(owner, {})
    if key not in known:
        known[key] = compute()
    return known[key]
