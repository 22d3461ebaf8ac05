"""A sweep's cells on a Dask cluster. Results come home to the local cache, so sweeps resume as usual."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from typing import Any

from embedlab.errors import EmbedlabError
from embedlab.kernels.threads import using_threads
from embedlab.methods.base import Method
from embedlab.progress import Progress
from embedlab.runs import store
from embedlab.runs.run import Run
from embedlab.runs.scoring import attempt, attempt_key
from embedlab.runs.store import Record
from embedlab.tasks.base import Split, Task

CONNECT_SECONDS, POLL_SECONDS = 10, 0.05


def attempts_on_cluster(
    cells: Sequence[Run], task: Task, splits: Sequence[Split], scheduler: str, progress: Progress
) -> Iterator[tuple[int, list[Record]]]:
    """Each cell's place and its records, in the order in which they finish."""
    keys = [[attempt_key(cell, task, split) for split in splits] for cell in cells]
    with _connect(scheduler) as client:
        from distributed import KilledWorker

        # As the result of a task, unlike scattered data, the splits survive the loss of any worker.
        shared = client.submit(_unchanged, _Parcel(splits), pure=False)
        pending = {
            client.submit(_attempts, cell.method, cell.seed, task, shared, store.key_of(), pure=False): place
            for place, cell in enumerate(cells)
            if not all(map(store.has, keys[place]))
        }
        for place in sorted(set(range(len(cells))) - set(pending.values())):
            yield place, [attempt(cells[place], task, split) for split in splits]
        while pending:
            progress.update(1 - len(pending) / len(cells), f"{len(pending)} cells on the cluster")
            time.sleep(POLL_SECONDS)
            for future in [future for future in pending if future.done()]:
                place = pending.pop(future)
                try:
                    records = future.result()
                except (KilledWorker, OSError, CancelledError) as error:
                    raise EmbedlabError(
                        f"The cluster lost {cells[place].title}: {error} Run the sweep again to resume it."
                    ) from error
                for key, record in zip(keys[place], records, strict=True):
                    store.keep(key, record)
                yield place, records


def _connect(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise EmbedlabError('A cluster needs Dask. In the checkout, run: pip install ".[cluster]"') from None
    try:
        return Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise EmbedlabError(
            f"No Dask scheduler answers at {scheduler}. Start one with `dask scheduler`."
        ) from error


class _Parcel:
    """Keeps Dask from taking dataclasses apart and building them again."""

    def __init__(self, splits: Sequence[Split]) -> None:
        self.splits = splits


def _unchanged(parcel: _Parcel) -> _Parcel:
    return parcel


def _attempts(method: Method, seed: int, task: Task, parcel: _Parcel, version: str) -> list[Record]:
    if version != store.key_of():
        raise EmbedlabError("A worker has another version of embedlab. Install the same one everywhere.")
    run = Run(parcel.splits[0].whole, method, seed)
    with using_threads(1):  # Dask gives each of a worker's threads a cell of its own.
        return [attempt(run, task, split) for split in parcel.splits]
