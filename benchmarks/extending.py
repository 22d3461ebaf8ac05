"""What placing new nodes loses against training again, and its time: `python -m benchmarks.extending`."""

from collections.abc import Iterator
from itertools import product

import embedlab as el
from benchmarks.harness import print_rows
from embedlab.methods import configure
from embedlab.runs import result_cache
from embedlab.runs.evaluation.extension_loss import extension_loss
from embedlab.runs.run import Run

GRAPHS = ("cora", "lastfm-asia")
METHODS = ("deepwalk", "prone", "fastrp")
MAX_LOSS, MAX_TIME_SHARE = 0.03, 1 / 20


def losses() -> Iterator[dict[str, object]]:
    """Means over five draws of a tenth of the nodes. The target for time is a share of DeepWalk's."""
    deepwalk_seconds = {}
    for name, method in product(GRAPHS, METHODS):
        with result_cache.caching(False):
            found = extension_loss(Run(el.load_dataset(name), configure(method)))
        (extended, trained), (extending, training) = found.scores.mean(), found.seconds.mean()
        share = extending / deepwalk_seconds.setdefault(name, training)
        yield {
            "graph": name,
            "method": method,
            "micro-F1, extended": f"{extended:.3f}",
            "trained again": f"{trained:.3f}",
            "loss": f"{trained - extended:+.3f}",
            "worst draw": f"{(found.scores['trained again'] - found.scores['extended']).max():+.3f}",
            "with no path": f"{found.unplaced:.1%}",
            "seconds to extend": f"{extending:.3f}",
            "to train": f"{training:.2f}",
            "share of DeepWalk's time": f"1/{1 / share:.0f}",
            "loss target": "met" if trained - extended <= MAX_LOSS else "MISSED",
            "time target": "met" if share <= MAX_TIME_SHARE else "MISSED",
        }


if __name__ == "__main__":
    extension_loss(Run(el.load_dataset("football"), configure("deepwalk")), draws=1)  # Loads the kernels.
    print_rows(losses())
