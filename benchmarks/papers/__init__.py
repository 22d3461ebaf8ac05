"""Published figures, one module per group of papers. Each has `figures() -> Iterator[Figure]`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

MARGIN = 0.015


@dataclass(frozen=True)
class Figure:
    graph: str
    method: str
    measure: str
    """The metric, with whatever of the protocol tells this row from others."""
    published: float | None
    """None for a row that stands only for comparison, such as a baseline."""
    ours: Sequence[float]
    """One value for each split or random seed."""
    higher_is_better: bool = True

    def row(self) -> dict[str, object]:
        mean = float(np.mean(self.ours))
        spread = f" ± {np.std(self.ours, ddof=1):.3f}" if len(self.ours) > 1 else ""
        published = gap = ""
        if self.published is not None:
            shortfall = (self.published - mean) * (1 if self.higher_is_better else -1)
            published = f"{self.published:.3f}"
            gap = f"{mean - self.published:+.3f}" + " **short**" * (shortfall > MARGIN)
        names = {"graph": self.graph, "method": self.method, "measure": self.measure}
        return names | {"published": published, "ours": f"{mean:.3f}{spread}", "gap": gap}
