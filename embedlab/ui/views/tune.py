"""Tune: a grid search over one or two parameters, and successive halving over all methods."""

import streamlit as st

from embedlab.figures.curves import quality_time_figure
from embedlab.figures.scores import score_figure
from embedlab.figures.sweeps import sweep_figure
from embedlab.figures.tables import format_table
from embedlab.hashing import digest
from embedlab.params import Param, Value, as_text
from embedlab.runs.evaluation.grid_search import plan_sweep, run_sweep
from embedlab.runs.evaluation.nested_cv import explanation
from embedlab.runs.evaluation.scoreboard import Scoreboard
from embedlab.runs.evaluation.successive_halving import BUDGET, Race, race
from embedlab.runs.execution.jobs import Job
from embedlab.runs.run import Run
from embedlab.tasks.base import Task
from embedlab.text import pluralise
from embedlab.ui.app_shell import open_in_explore
from embedlab.ui.state import session
from embedlab.ui.widgets.controls import bind_choice, choose, knob
from embedlab.ui.widgets.downloads import table_downloads
from embedlab.ui.widgets.jobs import asked_for, partial_result, waiting_space
from embedlab.ui.widgets.plot import plot
from embedlab.ui.widgets.scores import scoring_job
from embedlab.ui.widgets.text import duration, lead, plain, small_print

MAX_AUTOSTART_SECONDS = 12
VALUES_OFFERED = 5
NOTHING = "nothing"


def sweep_view(run: Run, task: Task) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        plan = plan_sweep(run, _grid_picker(run), task)
    key = ([cell.key for cell in plan.cells], task, run.graph.label_fingerprint)
    label = f"Run {len(plan.cells)} settings, in about {duration(plan.cost)}"
    sweep = plan
    with st.container():
        if plan.cost < MAX_AUTOSTART_SECONDS or asked_for("sweep", key, label):
            latest = partial_result("sweep", key, "Sweep", lambda job: run_sweep(plan, job, job.publish))
            sweep = latest or plan
            lead(sweep.summary())
    shows = f"{len(sweep.scores)} cells"
    if picked := plot(sweep_figure(sweep), "sweep", "max(340px, 100vh - 350px)", shows=shows):
        _open(sweep.cells[picked[0]], task)
    if sweep.scores:
        metric = sweep.board.metrics[sweep.board.metric]
        small_print([f"Each cell is that run's {metric}, as on every page. Choose one to open the run."])
    if sweep.nested:
        _nested_scores(sweep.nested)
        table_downloads(sweep.to_frame(), "sweep")


def recommend_view(run: Run, task: Task) -> None:
    here, graph = session.current(), run.graph
    workspace, found = here.workspace, here.entry.results

    def search(job: Job[Race]) -> Race:
        found[key] = race(graph, task, budget, run.seed, job, job.publish)
        return found[key]

    def search_again() -> None:
        found.pop(key, None)
        here.drop(slot)
        here.job(slot, key, "Search", search)

    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        with st.container(width=260):
            knob("budget", BUDGET, explained=False)
        budget = float(workspace.choices.get("budget", BUDGET.default))
        key = digest(
            graph.fingerprint, task.data_key(graph), graph.feature_fingerprint, task, budget, run.seed
        )
        slot = f"{session.SEARCH} {here.entry.name} {key}"
        if finished := found.get(key):
            st.button("Run again", icon=":material/replay:", on_click=search_again)
        asked = bool(finished) or asked_for(slot, key, f"Find the best in {duration(budget)}")
    if not asked:
        lead("Successive halving: every suitable method gets one split, and the better half goes on to more.")
        small_print(["Nested cross-validation then scores the search itself, beside simple baselines."])
    elif result := finished or partial_result(slot, key, "Search", search):
        _race_result(result, task)
    else:
        waiting_space("50vh", "The first methods are running…")


def _race_result(result: Race, task: Task) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        lead(result.recommendation())
        if result.nested and st.button("Open in Explore", type="primary"):
            _open(result.winner, task)
    title = task.metrics[result.metric]
    figure = quality_time_figure(result.standings, result.baselines, result.metric, title, result.splits)
    if picked := plot(figure, "race"):
        _open(result.runs[picked[0]], task)
    small_print(["Hollow points were dropped before the last split, so their scores are partial."])
    if result.nested:
        _nested_scores(result.nested)
    st.dataframe(format_table(result.to_frame()), hide_index=True)
    if result.untried:
        names = ", ".join(each.title for each in result.untried)
        small_print([f"There was no time for {pluralise(len(result.untried), 'run')}: {names}."])
    table_downloads(result.to_frame(), "race")


def _open(run: Run, task: Task) -> None:
    """Show `run` in Explore, with its score for `task`."""
    session.current().cancel_stale_jobs(run)
    scoring_job([run], task, patience=0)
    open_in_explore(run)


def _nested_scores(nested: Scoreboard) -> None:
    st.markdown("**Nested cross-validation**")
    plot(score_figure(nested), "test-scores", shows="nested estimate")
    small_print([explanation(nested.task)])


def _grid_picker(run: Run) -> dict[str, list[str]]:
    """Draws into a row: one or two parameters, and the values of each."""
    declared = run.method.declared
    main = [each.name for each in run.method.main_params() if each.stops][:2] or ["dim"]
    labels = {name: each.label for name, each in declared.items() if len(_usual_values(each)) > 1}
    prefix = f"sweep {run.method.name}"
    grid: dict[str, list[str]] = {}
    for label, preferred in (("Vary", main[0]), ("And", main[-1])):
        options = {name: labels[name] for name in labels if name not in grid} | (
            {NOTHING: NOTHING} if grid else {}
        )
        name = choose(
            label, f"{prefix} {label}", options, preferred if preferred in options else NOTHING, width=215
        )
        if name != NOTHING:
            usual = ", ".join(map(as_text, _usual_values(declared[name])))
            binding = bind_choice(f"{prefix} values of {name}", usual)
            grid[name] = st.text_input(f"{plain(labels[name])}: values", **binding).replace(",", " ").split()
    return grid


def _usual_values(declared: Param) -> list[Value]:
    """The choices, or a few slider positions around the default."""
    if isinstance(declared.default, bool):
        return [False, True]
    if isinstance(declared.default, str):
        return list(declared.choices)
    nearest = sum(stop < declared.default for stop in declared.stops)
    start = max(min(nearest - VALUES_OFFERED // 2, len(declared.stops) - VALUES_OFFERED), 0)
    return list(declared.stops[start : start + VALUES_OFFERED])
