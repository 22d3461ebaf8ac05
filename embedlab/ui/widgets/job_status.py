"""The running job's progress, and drawing the page again when a job has more to show."""

from html import escape
from typing import Any

import streamlit as st

from embedlab.runs.execution.jobs import Job
from embedlab.runs.execution.scheduler import SCHEDULER
from embedlab.ui.state import session
from embedlab.ui.widgets.text import duration

POLL_SECONDS = 0.25
LARGE_NODES = 5000


def job_status() -> None:
    """Call this last, because only then is it known what the page has started."""
    here = session.current()
    # Each poll costs the server some milliseconds, so in a busy class everybody polls less often.
    interval = POLL_SECONDS * min(
        max(1 if here.graph.n_nodes < LARGE_NODES else 2, SCHEDULER.visitors / 2), 6
    )
    st.fragment(_status, run_every=interval if here.running or here.outdated else None)([False])


def _status(drawn_before: list[bool]) -> None:
    here = session.current()
    for job in here.running if drawn_before[0] else ():
        # One that is about to end is shown as it does, not a poll later.
        if job.seconds_left is not None and job.seconds_left < POLL_SECONDS:
            job.wait(POLL_SECONDS)
    running = here.running
    if drawn_before[0] and (here.outdated or not running):
        st.rerun()
    drawn_before[0] = True
    with st.container(key="job", horizontal=True, vertical_alignment="center", wrap=False):
        st.html(_job_line(running[0]) if running else '<div class="job idle"><span>Up to date</span></div>')
        if running:
            st.button("Cancel", on_click=here.stop_all, type="tertiary")


def _job_line(job: Job[Any]) -> str:
    left = job.seconds_left
    remaining = "" if left is None else f"{duration(left)} left"
    return (
        f'<div class="job" title="{escape(job.title)}"><span>{escape(job.stage)}</span>'
        f'<span>{remaining}</span><progress value="{job.fraction:.3f}"></progress></div>'
    )
