"""The plot component alone on a page, with a scene of any size. The app only serves its scripts."""

from urllib.parse import parse_qsl, urlsplit

import numpy as np

from embedlab.figures.maps.browser_figure import browser_figure
from embedlab.figures.style import to_json
from embedlab.hashing import digest
from embedlab.ui.server.assets import LIBRARY, PLOT_SCRIPT, read_static
from embedlab.ui.server.shared_arrays import shared

STYLE = "body { margin: 0; --st-text-color: #222; --st-background-color: #fff; font: 15px sans-serif; }"
DRAW = """async ([script, figure]) => {
    const draw = (await import(`/${script}`)).default;
    const data = {figure, height: "560px", name: "map", shows: ""};
    await draw({data, parentElement: document.body});
    document.querySelector(".plot-frame").latest.report = (how, values) => picks.push([how, values]);
}"""


class MapPage:
    def __init__(self, visitor, address):
        self.visitor, self.page, self.mouse = visitor, visitor.page, visitor.page.mouse
        self.arrays, self.fetched = {}, []
        style = STYLE + read_static("app.css", "map.css")
        head = f'<style>{style}</style><script src="{LIBRARY}"></script><script>picks = []</script>'
        page = f'<!doctype html><meta charset="utf-8">{head}<body>{read_static("plot.html")}'
        self.page.route("**/alone", lambda route: route.fulfill(body=page, content_type="text/html"))
        self.page.route("**/arrays/*", self._send_array)
        self.page.goto(f"{address}/alone")

    def _send_array(self, route):
        address = urlsplit(route.request.url)
        ends = [int(value) for _, value in parse_qsl(address.query)] or [None]
        part = self.arrays[address.path.removeprefix("/arrays/")][slice(*ends)]
        self.fetched.append(part.nbytes)
        route.fulfill(body=part.tobytes())

    def show(self, scene):
        self.scene = scene
        figure = shared(browser_figure(scene), held := [])
        self.arrays = {digest(array): array for array in held}
        self.draw(figure)

    def draw(self, figure):
        self.sent = to_json(figure)
        self.page.evaluate(DRAW, [PLOT_SCRIPT, self.sent])
        self.rest()

    def rest(self):
        self.page.wait_for_selector(".plot-frame[aria-busy=false]")

    def zoom(self, x, y, turns):
        self.mouse.move(x, y)
        before = self.box()
        for _ in range(turns):
            self.mouse.wheel(0, -200)
        done = "width => document.querySelector('.plot').layout.xaxis.range.reduce((a, b) => b - a) < width"
        self.page.wait_for_function(done, arg=(before[1] - before[0]) * 0.91**turns)
        self.rest()

    def box(self):
        return self.page.locator(".plot").evaluate(
            "({layout}) => [...layout.xaxis.range, ...layout.yaxis.range]"
        )

    def pixels(self):
        """Where every node is on the screen, by Plotly's own axes."""
        script = """({_fullLayout: {xaxis, yaxis}}) =>
            [xaxis, yaxis].map(axis => [axis._offset + axis.l2p(0), axis._m])"""
        origin, scale = np.transpose(self.page.locator(".plot").evaluate(script))
        return origin + scale * self.scene.panels[0].points

    def markers(self):
        return set(
            self.page.locator(".plot").evaluate("plot => plot.data.flatMap(trace => trace.customdata)")
        )

    def names(self):
        """The text of each name, with its rectangle on the screen."""
        script = """texts => texts.map(text => {
            const {left, right, top, bottom} = text.getBoundingClientRect();
            return [text.textContent, [left, right, top, bottom]];
        })"""
        return dict(self.page.locator(".map-over text").evaluate_all(script))

    def picked(self, how):
        return self.page.wait_for_function("how => new Map(picks).get(how)", arg=how).json_value()
