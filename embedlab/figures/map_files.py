"""A scene as a file: PDF, SVG or PNG for paper, or an interactive page that needs no network."""

from dataclasses import dataclass
from html import escape
from pathlib import Path

from embedlab.errors import EmbedlabError
from embedlab.figures.maps import Scene, map_figure
from embedlab.figures.paper.settings import Paper
from embedlab.figures.plotly_internals import plotly_script
from embedlab.figures.style import Figure, literal, to_json

MIME_TYPES = {"pdf": "application/pdf", "svg": "image/svg+xml", "png": "image/png", "html": "text/html"}
_PAGE = """<!doctype html>
<meta charset="utf-8">
<title>{title}</title>
<style>text {{ unicode-bidi: plaintext; }}</style>
<div id="map" style="margin: auto; max-width: {width}px"></div>
<script>{library}</script>
<script>
const config = {{ responsive: true, displaylogo: false, scrollZoom: true }};
Plotly.newPlot("map", {{ ...{figure}, config }});
</script>
"""
PAGE_WIDTH = 1000


@dataclass(frozen=True)
class MapFile:
    data: bytes
    warnings: tuple[str, ...] = ()


def kind_of(path: Path) -> str:
    if (kind := path.suffix.lower().removeprefix(".")) not in MIME_TYPES:
        extensions = ", ".join(f".{each}" for each in MIME_TYPES)
        raise EmbedlabError(f"A map cannot be saved as '{path.name}'. End the name in one of {extensions}.")
    return kind


def map_file(scene: Scene, paper: Paper, kind: str) -> MapFile:
    if kind == "html":
        title, figure = escape(paper.title or scene.graph.title), to_json(interactive_figure(scene, paper))
        return MapFile(
            _PAGE.format(title=title, width=PAGE_WIDTH, library=plotly_script(), figure=figure).encode()
        )
    from embedlab.figures.paper.render import render

    rendered = render(scene, paper, kind)
    return MapFile(rendered.data, rendered.warnings)


def interactive_figure(scene: Scene, paper: Paper) -> Figure:
    """With the title and legend of `paper`. Its width follows the screen."""
    figure = map_figure(scene, PAGE_WIDTH, 260 + 420 * scene.shape[0])
    layout = figure["layout"]
    layout |= {"showlegend": paper.legend, "paper_bgcolor": "white", "plot_bgcolor": "white"}
    layout["coloraxis"] |= {"showscale": paper.legend}
    layout["margin"] |= {"t": 80 if paper.title else 48}
    if paper.title:
        layout["title"] = {"text": f"<b>{literal(paper.title)}</b>", "x": 0.01, "y": 0.98, "yanchor": "top"}
    return figure
