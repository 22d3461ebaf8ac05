"""A comparison as one HTML file that needs no network."""

from collections.abc import Mapping, Sequence
from importlib.resources import files

from jinja2 import Template

from embedlab.figures.colours import Colouring
from embedlab.figures.maps import Panel, Scene, map_figure, rows_for
from embedlab.figures.plotly_internals import plotly_script
from embedlab.figures.scores import score_figure
from embedlab.figures.style import Figure, to_json
from embedlab.figures.tables import format_scoreboard
from embedlab.runs.evaluation.scoreboard import Scoreboard
from embedlab.runs.results.maps import Picture
from embedlab.runs.workspace.graph_origin import Origin
from embedlab.runs.workspace.snippets import python_for
from embedlab.tasks.support.graph_statistics import statistics


def report_page(
    pictures: Sequence[Picture],
    colouring: Colouring,
    board: Scoreboard,
    origin: Origin,
    extra: Mapping[str, Figure],
) -> str:
    """The scores, the maps, the task's `extra` figures under their titles, and each run's code."""
    scene = Scene(board.graph, [Panel.of(each) for each in pictures], colouring)
    maps = map_figure(scene, height=80 + 380 * rows_for(len(pictures)))
    figures = {"Maps": maps, board.task.title: score_figure(board), **extra}
    template = Template(files("embedlab.figures").joinpath("report.html").read_text("utf-8"), autoescape=True)
    return template.render(
        graph=board.graph,
        facts=statistics(board.graph).formatted(),
        board=board,
        table=format_scoreboard(board),
        figures=[(title, to_json(figure), figure["layout"]["height"]) for title, figure in figures.items()],
        runs=[
            (each, None if each.run.method.precomputed else python_for(each.run, origin)) for each in pictures
        ],
        library=plotly_script(),
    )
