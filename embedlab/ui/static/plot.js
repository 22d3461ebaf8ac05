// Draws a Plotly figure in place, so that zoom survives a rerun, and reports what is picked.
// Points that share a `customdata` value are one node, and hovering rings it in every panel.

export default async function (component) {
  const { data, parentElement } = component;
  const frame = parentElement.querySelector(".plot-frame");
  const plot = frame.querySelector(".plot");
  frame.style.height = data.height;
  frame.latest = { data, component, report: (how, values) => reportPick(component, how, values) };
  if (!window.Plotly) await new Promise((done) => document.querySelector(`[src="${data.library}"]`).addEventListener("load", done));
  const textColour = getComputedStyle(frame).getPropertyValue("--st-text-color");
  if (frame.latest.data !== data || (frame.drawn === data.figure && frame.textColour === textColour)) return;
  Object.assign(frame, { drawn: data.figure, textColour });

  const figure = withTextColour(JSON.parse(data.figure), textColour);
  delete figure.layout.height;
  frame.ariaBusy = true;
  const isCurrent = () => frame.drawn === data.figure;
  await (figure.map ? drawMap(frame, figure, isCurrent) : drawFigure(frame, plot, figure));
  if (!isCurrent()) return;
  setTimeout(() => frame.classList.remove("animating"), 500);
  frame.ariaBusy = false;
  frame.dataset.shows = frame.latest.data.shows;
  frame.watcher ??= attend(frame, plot);
}

async function drawFigure(frame, plot, figure) {
  const first = !plot.data;
  frame.classList.toggle("animating", !first && plot.querySelectorAll(".point").length < 700);
  frame.classList.toggle("playable", Boolean(figure.animation));
  const config = { displayModeBar: false, doubleClick: "autosize", showTips: false };
  await Plotly.react(plot, setUpPlayer(frame, plot, figure), figure.layout, config);
  if (first) listen(frame, plot);
}

function withTextColour(figure, textColour) {
  figure.layout.font.color = textColour;
  figure.layout.modebar = { bgcolor: "rgba(0,0,0,0)", color: "#8f98a3", activecolor: textColour, orientation: "v" };
  for (const trace of figure.data) if (trace.type === "heatmap") trace.textfont = { size: 13, ...trace.textfont, color: textColour };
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
  plot.on("plotly_hover", (event) => ringLinkedPoints(frame, plot, event.points[0]));
  plot.on("plotly_unhover", () => frame.querySelector(".linked-rings").replaceChildren());
}

// Serves the save buttons, and keeps the plot at the size of its element.
function attend(frame, plot) {
  for (const button of frame.querySelectorAll(".save button")) button.onclick = () => save(frame, plot, button.value);
  const watcher = new ResizeObserver(() => {
    if (!plot.isConnected) return watcher.disconnect(), Plotly.purge(plot);
    if (!plot.data) return;
    const { width, height } = drawnSize(plot);
    const stale = Math.abs(width - plot.clientWidth) + Math.abs(height - plot.clientHeight) > 2;
    if (plot.clientWidth && stale) frame.map ? redrawMap(frame.map) : Plotly.Plots.resize(plot);
  });
  watcher.observe(plot);
  return watcher;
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
