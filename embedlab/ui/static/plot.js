// Draws a Plotly figure in place, so that zoom survives a rerun, and reports what is picked.
// Points that share a `customdata` value are one node, and hovering rings it in every panel.

export default async function ({ data, parentElement, setTriggerValue }) {
  const frame = parentElement.querySelector(".plot-frame");
  const plot = frame.querySelector(".plot");
  frame.style.height = data.height;
  frame.latest = { data, report: (how, values) => setTriggerValue("picked", { how, values }) };
  await loadPlotly(data.library);

  const ink = getComputedStyle(frame).getPropertyValue("--st-text-color");
  if (frame.latest.data !== data || (frame.drawn === data.figure && frame.ink === ink)) return;
  const first = frame.drawn === undefined;
  Object.assign(frame, { drawn: data.figure, ink });

  const figure = inked(JSON.parse(data.figure), ink);
  const isMap = figure.layout.dragmode === "lasso";
  delete figure.layout.height;
  frame.classList.toggle("gliding", !first && plot.querySelectorAll(".point").length < 700);
  frame.classList.toggle("playable", Boolean(figure.film));
  await Plotly.react(plot, wound(frame, plot, figure), figure.layout, {
    displaylogo: false,
    displayModeBar: isMap,
    modeBarButtons: [["lasso2d", "pan2d", "zoomIn2d", "zoomOut2d", "autoScale2d"]],
    scrollZoom: isMap,
    doubleClick: "autosize",
    showTips: false,
  });
  setTimeout(() => frame.classList.remove("gliding"), 500);
  frame.dataset.shows = data.shows;
  if (first) listen(frame, plot);
}

function loadPlotly(url) {
  return (window.embedlabPlotly ??= new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: url, onload, onerror }));
  }));
}

function inked(figure, ink) {
  figure.layout.font.color = ink;
  figure.layout.modebar = { bgcolor: "rgba(0,0,0,0)", color: "#8f98a3", activecolor: ink, orientation: "v" };
  for (const trace of figure.data) if (trace.type === "heatmap") trace.textfont = { color: ink, size: 13 };
  return figure;
}

// A figure's `film` has frames that each replace some traces. Returns the traces to draw first.
function wound(frame, plot, { data, film }) {
  const [play, step, slider, caption] = frame.querySelector(".player").children;
  const pause = () => ((frame.timer = clearInterval(frame.timer)), (play.textContent = "Play"));
  pause();
  if (!film) return data;
  const last = film.frames.length - 1;
  const traces = (index) => {
    slider.value = index;
    caption.textContent = film.frames[index].caption;
    return data.map((trace, place) => structuredClone(film.frames[index].traces[place] ?? trace));
  };
  const show = (index) => Plotly.react(plot, traces(index), plot.layout);
  const advance = () => show((slider.valueAsNumber + 1) % (last + 1));
  const tick = () => (plot.isConnected && slider.valueAsNumber < last ? advance() : pause());
  step.onclick = () => (pause(), advance());
  slider.oninput = () => (pause(), show(slider.valueAsNumber));
  play.onclick = () => {
    if (frame.timer) return pause();
    advance();
    frame.timer = setInterval(tick, film.pace);
    play.textContent = "Pause";
  };
  // A knob changes the film, and the place in it is kept.
  const start = Number(slider.max) === last ? slider.valueAsNumber : film.start;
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
  plot.on("plotly_hover", (event) => ringTwins(frame, plot, event.points[0]));
  plot.on("plotly_unhover", () => frame.querySelector(".twins").replaceChildren());
  for (const button of frame.querySelectorAll(".save button")) {
    button.onclick = () => save(plot, frame.latest.data, button.value);
  }
  const watcher = new ResizeObserver(() => {
    if (!plot.isConnected) return watcher.disconnect(), Plotly.purge(plot);
    const { width, height } = plot._fullLayout;
    const stale = Math.abs(width - plot.clientWidth) + Math.abs(height - plot.clientHeight) > 2;
    if (plot.clientWidth && stale) Plotly.Plots.resize(plot);
  });
  watcher.observe(plot);
}

function ringTwins(frame, plot, hovered) {
  const rings = plot._fullData.flatMap((trace) => {
    const elsewhere = trace.visible === true && trace.xaxis !== hovered.fullData.xaxis && trace.mode === "markers";
    const index = elsewhere && trace.customdata ? trace.customdata.indexOf(hovered.customdata) : -1;
    if (index < 0) return [];
    const { xaxis, yaxis } = plot._fullLayout._plots[trace.xaxis + trace.yaxis];
    const [x, y] = [xaxis.l2p(trace.x[index]), yaxis.l2p(trace.y[index])];
    if (x < 0 || y < 0 || x > xaxis._length || y > yaxis._length) return [];
    const ring = document.createElement("i");
    ring.style.translate = `${xaxis._offset + x}px ${yaxis._offset + y}px`;
    return [ring];
  });
  frame.querySelector(".twins").replaceChildren(...rings);
}

// Saved figures are for paper: dark on white, at the present zoom, and without WebGL's bitmaps.
async function save(plot, data, format) {
  const figure = inked(JSON.parse(data.figure), "#1f2630");
  figure.layout.paper_bgcolor = "#fff";
  if (figure.film) figure.data = structuredClone(plot.data);
  for (const name in figure.layout) {
    if (/^[xy]axis/.test(name) && plot.layout[name].autorange === false) figure.layout[name].range = plot.layout[name].range;
  }
  if (format === "html") {
    const library = await (await fetch(data.library)).text();
    const spec = JSON.stringify({ ...figure, config: { responsive: true, displaylogo: false } }).replaceAll("<", "\\u003c");
    const page = `<!doctype html><meta charset="utf-8"><title>embedlab</title><div id="plot" style="height:96vh"></div>
<script>${library}<\/script><script>Plotly.newPlot("plot", ${spec})<\/script>`;
    const href = URL.createObjectURL(new Blob([page], { type: "text/html" }));
    return Object.assign(document.createElement("a"), { href, download: `${data.name}.html` }).click();
  }
  for (const trace of figure.data) {
    if (trace.type === "scattergl" && format === "svg") trace.type = "scatter";
  }
  const size = { width: plot.clientWidth, height: plot.clientHeight, scale: format === "png" ? 3 : 1 };
  Plotly.downloadImage(figure, { format, filename: data.name, ...size });
}
