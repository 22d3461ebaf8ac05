"""A visitor's jobs, one for each purpose."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from embedlab.runs.execution.jobs import Job

ResultT = TypeVar("ResultT")


@dataclass(eq=False)
class JobSlots:
    visitor: str
    jobs: dict[str, Job[Any]] = field(default_factory=dict)
    """By slot. A new job in a slot cancels the one that ran there."""
    stopped: set[Job[Any]] = field(default_factory=set)
    """Jobs that the user cancelled, which must not start again by themselves."""
    seen: dict[Job[Any], tuple[int, bool]] = field(default_factory=dict)
    """The state of each job that the page on screen was drawn from."""

    def job(
        self,
        slot: str,
        key: object,
        title: str,
        work: Callable[[Job[ResultT]], ResultT],
        patience: float = 0.1,
        wait_for_end: bool = True,
        asked: bool = True,
    ) -> Job[ResultT]:
        """The job for `key`, started if need be.

        To save a redraw, a new job gets `patience` seconds to end or, without `wait_for_end`, to publish.
        One that was not `asked` for gives way to those that other visitors wait for.
        """
        job = self.jobs.get(slot)
        if job is None or job.key != key or (job.cancelled and job not in self.stopped):
            self.drop(slot)
            job = self.jobs[slot] = Job(key, title, self.prepared(work), self.visitor, asked)
        (job.wait if wait_for_end else job.wait_for_result)(max(job.started + patience - time.monotonic(), 0))
        self.seen[job] = job.state
        return job

    def prepared(self, work: Callable[[Job[Any]], Any]) -> Callable[[Job[Any]], Any]:
        """`work` as a job is to run it."""
        return work

    def drop(self, *slots: str) -> None:
        for slot in slots:
            if job := self.jobs.pop(slot, None):
                job.cancel()
                self.stopped.discard(job)

    def end(self) -> None:
        """The tab is gone."""
        self.drop(*self.jobs)
        self.seen = {}

    def stop_all(self) -> None:
        for job in self.running:
            job.cancel()
            self.stopped.add(job)

    def resume(self) -> None:
        self.stopped.clear()

    @property
    def running(self) -> list[Job[Any]]:
        return [job for job in list(self.jobs.values()) if job.running]

    @property
    def outdated(self) -> bool:
        return any(job.state != state for job, state in list(self.seen.items()))
