// Draws a Plotly figure in place, so that zoom survives a rerun, and reports what is picked.
// Points that share a `customdata` value are one node, and hovering rings it in every panel.

export default async function (component) {
  const { data, parentElement } = component;
  const frame = parentElement.querySelector(".plot-frame");
  const plot = frame.querySelector(".plot");
  frame.style.height = data.height;
  frame.latest = { data, report: (how, values) => reportPick(component, how, values) };
  if (!window.Plotly) await new Promise((done) => document.querySelector(`[src="${data.library}"]`).addEventListener("load", done));
  const textColour = getComputedStyle(frame).getPropertyValue("--st-text-color");
  if (frame.latest.data !== data || (frame.drawn === data.figure && frame.textColour === textColour)) return;
  const first = frame.drawn === undefined;
  Object.assign(frame, { drawn: data.figure, textColour });

  const figure = withTextColour(JSON.parse(data.figure), textColour);
  const isMap = figure.layout.dragmode === "lasso";
  delete figure.layout.height;
  frame.classList.toggle("animating", !first && plot.querySelectorAll(".point").length < 700);
  frame.classList.toggle("playable", Boolean(figure.animation));
  frame.ariaBusy = true;
  await Plotly.react(plot, setUpPlayer(frame, plot, figure), figure.layout, {
    displaylogo: false,
    displayModeBar: isMap,
    modeBarButtons: [["lasso2d", "pan2d", "zoomIn2d", "zoomOut2d", "autoScale2d"]],
    scrollZoom: isMap,
    doubleClick: "autosize",
    showTips: false,
  });
  setTimeout(() => frame.classList.remove("animating"), 500);
  frame.ariaBusy = false;
  frame.dataset.shows = data.shows;
  if (first) listen(frame, plot);
}

function withTextColour(figure, textColour) {
  figure.layout.font.color = textColour;
  figure.layout.modebar = { bgcolor: "rgba(0,0,0,0)", color: "#8f98a3", activecolor: textColour, orientation: "v" };
  for (const trace of figure.data) if (trace.type === "heatmap") trace.textfont = { color: textColour, size: 13 };
  return figure;
}

// A figure's `animation` has frames that each replace some traces. Returns the traces to draw first.
function setUpPlayer(frame, plot, { data, animation }) {
  const [play, step, slider, caption] = frame.querySelector(".player").children;
  const pause = () => ((frame.timer = clearInterval(frame.timer)), (play.textContent = "Play"));
  pause();
  if (!animation) return data;
  const last = animation.frames.length - 1;
  const traces = (index) => {
    slider.value = index;
    caption.textContent = animation.frames[index].caption;
    return data.map((trace, place) => structuredClone(animation.frames[index].traces[place] ?? trace));
  };
  const show = (index) => Plotly.react(plot, traces(index), plot.layout);
  const advance = () => show((slider.valueAsNumber + 1) % (last + 1));
  const tick = () => (plot.isConnected && slider.valueAsNumber < last ? advance() : pause());
  step.onclick = () => (pause(), advance());
  slider.oninput = () => (pause(), show(slider.valueAsNumber));
  play.onclick = () => {
    if (frame.timer) return pause();
    advance();
    frame.timer = setInterval(tick, animation.interval);
    play.textContent = "Pause";
  };
  // When a setting changes the animation, the position in it is kept.
  const start = Number(slider.max) === last ? slider.valueAsNumber : animation.start;
  slider.max = last;
  return traces(start);
}

function listen(frame, plot) {
  const valuesOf = (event) => [...new Set(event.points.map((point) => point.customdata))].filter(Number.isInteger);
  plot.on("plotly_click", (event) => frame.latest.report("click", valuesOf(event)));
  plot.on("plotly_selected", (event) => {
    if (!event?.lassoPoints) return;
    const values = valuesOf(event);
    Plotly.relayout(plot, { selections: [] }).then(() => frame.latest.report("lasso", values));
  });
  plot.on("plotly_hover", (event) => ringLinkedPoints(frame, plot, event.points[0]));
  plot.on("plotly_unhover", () => frame.querySelector(".linked-rings").replaceChildren());
  for (const button of frame.querySelectorAll(".save button")) {
    button.onclick = () => save(plot, frame.latest.data, button.value);
  }
  const watcher = new ResizeObserver(() => {
    if (!plot.isConnected) return watcher.disconnect(), Plotly.purge(plot);
    const { width, height } = drawnSize(plot);
    const stale = Math.abs(width - plot.clientWidth) + Math.abs(height - plot.clientHeight) > 2;
    if (plot.clientWidth && stale) Plotly.Plots.resize(plot);
  });
  watcher.observe(plot);
}

function ringLinkedPoints(frame, plot, hovered) {
  const rings = drawnTraces(plot).flatMap((trace) => {
    const elsewhere = trace.visible === true && trace.xaxis !== drawnTraces(plot)[hovered.curveNumber].xaxis && trace.mode === "markers";
    const index = elsewhere && trace.customdata ? trace.customdata.indexOf(hovered.customdata) : -1;
    if (index < 0) return [];
    const { x, y, visible } = pixelOf(plot, trace, trace.x[index], trace.y[index]);
    if (!visible) return [];
    const ring = document.createElement("i");
    ring.style.translate = `${x}px ${y}px`;
    return [ring];
  });
  frame.querySelector(".linked-rings").replaceChildren(...rings);
}

// Saved figures are for paper: dark on white, as zoomed on screen, and in SVG without any bitmap.
async function save(plot, data, format) {
  const figure = withTextColour(JSON.parse(data.figure), "#1f2630");
  const size = { width: plot.clientWidth, height: plot.clientHeight };
  figure.layout.paper_bgcolor = "#fff";
  if (figure.animation) figure.data = structuredClone(plot.data);
  for (const [name, axis] of Object.entries(figure.layout)) {
    if (/^[xy]axis/.test(name) && plot.layout[name].autorange === false) axis.range = plot.layout[name].range;
  }
  if (format === "png") return Plotly.downloadImage(figure, { format, filename: data.name, scale: 3, ...size });

  const text = format === "svg" ? await drawing(plot, figure, size) : await page(figure, data.library);
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: `${data.name}.${format}` }).click();
}

async function page(figure, libraryAddress) {
  const library = await (await fetch(libraryAddress)).text();
  const spec = JSON.stringify({ ...figure, config: { responsive: true, displaylogo: false } });
  return `<!doctype html><meta charset="utf-8"><title>embedlab</title><div id="plot" style="height:96vh"></div>
<script>${library}<\/script><script>Plotly.newPlot("plot", ${spec.replaceAll("<", "\\u003c")})<\/script>`;
}

async function drawing(plot, figure, size) {
  for (const trace of figure.data) if (trace.type === "scattergl") trace.type = "scatter";
  const cells = drawnTraces(plot).filter((trace) => trace.type === "heatmap").flatMap((trace) => cellsOf(plot, trace));
  figure.layout.shapes = [...cells, ...(figure.layout.shapes ?? [])];
  const svg = await Plotly.toImage(figure, { format: "svg", imageDataOnly: true, ...size });
  return svg.replace(/<image [^>]*>(<\/image>)?/g, "");
}

// Plotly paints a heatmap as one bitmap, so its cells become rectangles. Our scales vary in opacity alone.
function cellsOf(plot, trace) {
  const { colorscale, cmin = trace.zmin, cmax = trace.zmax } = trace.coloraxis ? plot.layout.coloraxis : trace;
  const opacityOf = ([, colour]) => parseFloat(colour.split(",")[3]);
  return trace.z.flatMap((row, y) =>
    [...row].flatMap((value, x) => {
      if (value === null) return [];
      const share = Math.min(Math.max((value - cmin) / (cmax - cmin), 0), 1);
      const next = Math.max(colorscale.findIndex(([stop]) => stop >= share), 1);
      const [low, high] = colorscale.slice(next - 1, next + 1);
      const opacity = opacityOf(low) + ((opacityOf(high) - opacityOf(low)) * (share - low[0])) / (high[0] - low[0]);
      const corners = { x0: x - 0.48, x1: x + 0.48, y0: y - 0.48, y1: y + 0.48, xref: trace.xaxis, yref: trace.yaxis };
      return { ...corners, layer: "below", line: { width: 0 }, fillcolor: low[1].replace(/[^,]*$/, `${opacity})`) };
    }),
  );
}
