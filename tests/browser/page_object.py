"""Using the app as a person does, in Chromium."""

import re
import shutil
from urllib.parse import urlsplit

from tests.server_fixture import PATIENCE_SECONDS

# On a busy machine the page looks calm for a long while after it has asked the server for something.
NOTE_REQUESTS = """
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (message) {
        window.unanswered = true;
        this.addEventListener("message", () => (window.unanswered = false), {once: true});
        send.call(this, message);
    };
"""
CALM = """() => {
    const resizing = plot => plot.clientWidth && Math.abs(plot._fullLayout.width - plot.clientWidth) > 2;
    const calm = !window.unanswered && document.querySelector("[data-test-script-state=notRunning] .job.idle")
        && !document.querySelector(".plot-frame[aria-busy=true], [data-testid=stSkeleton]")
        && ![...document.querySelectorAll(".plot")].some(resizing);
    window.calmPolls = calm ? (window.calmPolls ?? 0) + 1 : 0;
    if (window.calmPolls > 12) return !(window.calmPolls = 0);
    return document.querySelector("[data-testid=stException]");
}"""


def launch(playwright, *more_flags):
    flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", *more_flags]
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


class Visitor:
    """A browser of its own, which notes every script error and every request that leaves loopback."""

    def __init__(self, browser, **context):
        self.context = browser.new_context(**{"viewport": {"width": 1280, "height": 720}} | context)
        self.context.set_default_timeout(1000 * PATIENCE_SECONDS)
        self.context.add_init_script(f"{{{NOTE_REQUESTS}}}")
        self.page, self.faults = self.context.new_page(), []
        self.context.on("request", self._note_request)
        self.page.on("pageerror", lambda error: self.faults.append(error.message))
        self.page.on(
            "dialog", lambda dialog: self.faults.append(f"dialog: {dialog.message}") or dialog.dismiss()
        )

    def _note_request(self, request):
        address = urlsplit(request.url)
        if address.scheme in ("http", "https") and address.hostname != "127.0.0.1":
            self.faults.append(request.url)

    def settle(self):
        """Wait until nothing has run for a moment, and fail if the page shows a traceback."""
        self.page.wait_for_function(CALM, polling=30)
        assert self.page.get_by_test_id("stException").all_inner_texts() == []

    def sees(self, *texts):
        """Wait for a drawn figure that shows all of `texts`."""
        wanted = "".join(f'[data-shows*="{text}"]' for text in texts)
        self.page.wait_for_selector(f".plot-frame{wanted}, [data-testid=stException]")
        assert self.page.get_by_test_id("stException").all_inner_texts() == []

    def reads(self, text):
        self.page.get_by_text(text).first.wait_for()

    def go_to(self, name):
        self.page.get_by_role("link", name=name).first.click()
        self.page.wait_for_function("name => document.title.startsWith(name)", arg=name)

    def press(self, name):
        self.page.get_by_role("button", name=re.compile(rf"(^|\s){re.escape(name)}(\s|$)")).last.click()

    def switch(self, name):
        self.page.get_by_text(name, exact=True).first.click()

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label).first
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=re.compile(f"^{re.escape(option)}")).first.click()

    def type(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)
        self.page.get_by_label(label, exact=True).press("Control+Enter" if "\n" in text else "Enter")

    def nudge(self, label, key="ArrowRight"):
        slider = self.page.get_by_test_id("stSlider").filter(has=self.page.get_by_text(label, exact=True))
        slider.get_by_role("slider").press(key)

    def open_dataset(self, name):
        self.go_to("Graph")
        self.switch("Catalogue")
        self.choose("Dataset", name)
        self.settle()
        self.page.get_by_test_id("stSidebar").get_by_test_id("stBaseButton-primary").click()
        self.page.wait_for_selector(f".open-graph b:text-is('{name}')")

    def copied_link(self):
        self.press("Link")
        link = self.page.locator("[data-testid=stPopoverBody] code").inner_text()
        self.page.keyboard.press("Escape")
        return link

    def upload(self, place, name, data):
        self.page.locator("input[type=file]").nth(place).set_input_files(
            {"name": name, "mimeType": "", "buffer": data}
        )
        self.settle()

    def set_role(self, column, role):
        self.choose(f"Role of {column}", role)
        self.settle()

    def roles(self, table="edges"):
        """What the menus above a previewed table show."""
        menus = self.page.locator(f".st-key-roles-{table}").get_by_role("combobox")
        return [menu.input_value() for menu in menus.all()]

    def choose_reading(self, description):
        self.page.locator("[class*=st-key-card-]").filter(has_text=description).get_by_role("button").click()
        self.settle()

    def has_open(self, size):
        """Wait until the sidebar gives this size for the open graph."""
        self.page.locator(".open-graph span").filter(has_text=re.compile(f"^{size}")).wait_for()
        self.settle()

    def open_previewed(self, size):
        self.press("Open graph")
        self.has_open(size)

    def download(self, click):
        with self.page.expect_download() as started:
            click()
        return started.value.path().read_bytes()

    def positions(self, figure, axis="x"):
        """Where each node of one panel is on the screen, by row."""
        found = self.page.locator(f".st-key-{figure} .plot").evaluate(
            """(plot, axis) => {
                plot.scrollIntoView({block: "nearest"});
                const box = plot.getBoundingClientRect();
                return plot._fullData.filter(trace => trace.customdata && trace.xaxis === axis).flatMap(trace => {
                    const {xaxis, yaxis} = plot._fullLayout._plots[trace.xaxis + trace.yaxis];
                    const at = (x, y) => [box.x + xaxis._offset + xaxis.l2p(x), box.y + yaxis._offset + yaxis.l2p(y)];
                    if (trace.type === "heatmap")
                        return trace.customdata.flatMap((row, y) => row.map((cell, x) => [cell, ...at(x, y)]));
                    return [...trace.customdata].map((row, i) => [row, ...at(trace.x[i], trace.y[i])]);
                });
            }""",
            axis,
        )
        return {row: (x, y) for row, x, y in found}

    def click_on(self, figure, row, axis="x"):
        self.page.mouse.move(*self.positions(figure, axis)[row], steps=2)
        self.page.wait_for_timeout(150)  # Plotly clicks what it has seen hovered.
        self.page.mouse.down()
        self.page.mouse.up()
        self.settle()

    def highlighted(self, figure="map"):
        script = "plot => plot._fullData.flatMap(trace => (trace.selectedpoints ?? []).map(i => trace.customdata[i]))"
        return set(self.page.locator(f".st-key-{figure} .plot").evaluate(script))
