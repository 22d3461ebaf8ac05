import threading
import time

import embedlab as el
from embedlab.methods import configure
from embedlab.progress import Cancelled
from embedlab.runs.execution.prefetching import IDLE_SECONDS, Prefetcher
from embedlab.runs.results.neighbouring_runs import neighbouring_runs
from embedlab.runs.run import Run

KARATE = el.load_dataset("karate")


def run(**params):
    return Run(KARATE, configure("node2vec", params))


def test_the_neighbours_of_the_knob_last_turned_come_in_the_direction_of_turning():
    assert [each.key for each in neighbouring_runs(run(p=4), run(p=4, q=2))] == [
        run(p=4, q=4).key,
        run(p=4).key,
    ]
    assert [each.method.dim for each in neighbouring_runs(run(dim=64), run(dim=32))] == [16, 64]
    assert neighbouring_runs(run(), run(p=2, q=2)) == []
    assert neighbouring_runs(run(), Run(KARATE, configure("deepwalk"))) == []


class Work:
    def __init__(self):
        self.started, self.cancelled, self.may_end, self.ended = (threading.Event() for _ in range(4))

    def __call__(self, progress):
        self.started.set()
        try:
            while not self.may_end.wait(0.005):
                progress.update(0, "")
        except Cancelled:
            self.cancelled.set()
            raise
        self.ended.set()


def test_prefetching_waits_for_jobs_gives_way_to_them_and_resumes():
    busy, work = threading.Event(), Work()
    busy.set()
    Prefetcher(busy.is_set).plan({"a": work})
    assert not work.started.wait(3 * IDLE_SECONDS)
    busy.clear()
    assert work.started.wait(30)
    busy.set()
    assert work.cancelled.wait(30)
    work.may_end.set()
    busy.clear()
    assert work.ended.wait(30)


def test_work_that_is_now_needed_goes_on():
    busy, work = threading.Event(), Work()
    (prefetcher := Prefetcher(busy.is_set)).plan({"a": work})
    assert work.started.wait(30)
    prefetcher.plan({}, needed="a")
    busy.set()
    time.sleep(IDLE_SECONDS)
    work.may_end.set()
    assert (work.ended.wait(30), work.cancelled.is_set()) == (True, False)
