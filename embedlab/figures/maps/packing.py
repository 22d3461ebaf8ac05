"""Arrays and texts in the form in which a browser takes them, named by their content."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from embedlab.hashing import digest

DType = Literal["u1", "i4", "f4"]


@dataclass(frozen=True, eq=False)
class Packed:
    array: np.ndarray
    """Flat, contiguous and little-endian."""
    dtype: DType
    digest: str

    @classmethod
    def of(cls, array: np.ndarray, dtype: DType) -> "Packed":
        flat = np.ascontiguousarray(array, f"<{dtype}").reshape(-1)
        return cls(flat, dtype, digest(flat))


def packed_texts(texts: Iterable[str]) -> dict[str, Packed]:
    """The texts in UTF-8, one after the other, as `items`; text i runs from `offsets[i]` to the next."""
    encoded = [text.encode(errors="replace") for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)])
    items = np.frombuffer(b"".join(encoded), np.uint8)
    return {"offsets": Packed.of(offsets, "i4"), "items": Packed.of(items, "u1")}
