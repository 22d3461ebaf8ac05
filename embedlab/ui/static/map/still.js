// The map as it is on screen, as a figure that Plotly can draw alone, for saving.

const LEGEND_WIDTH = 230;
// A saved file cannot count on the app's font, and names must be placed for the one that it gets.
const SAVED_FONT = "Helvetica, Arial, sans-serif";

const escapeMarkup = (text) => text.replace(/[&<>$]/g, (letter) => `&#${letter.charCodeAt(0)};`);

function stillMap(map) {
  const { clientWidth: width, clientHeight: height } = map.plot;
  const layout = structuredClone(map.layout);
  const right = map.spec.title ? LEGEND_WIDTH : 0;
  Object.assign(layout, { margin: { l: 0, t: 0, b: 0, r: right, autoexpand: false }, dragmode: "pan", annotations: [], shapes: [], images: [] });
  Object.assign(layout.legend, { orientation: "v", x: 1.01, xanchor: "left", y: 1, yref: "paper", yanchor: "top" });
  layout.legend.title.side = "top";
  layout.font.family = SAVED_FONT;
  const data = structuredClone(map.spec.sideEntries);
  for (const panel of map.panels) {
    const axes = panelAxes(map, panel);
    const [across, up] = Object.values(axes);
    up.scaleanchor = panel.xaxis;
    Object.assign(layout, axes);
    const onPanel = { xref: panel.xaxis, yref: panel.yaxis };
    const title = `<b>${escapeMarkup(panel.title)}</b> ${escapeMarkup(panel.details)}`;
    const corner = { xref: "paper", yref: "paper", x: across.domain[0], y: 1 - panel.cell.top / height, xanchor: "left", yanchor: "top" };
    layout.annotations.push({ text: title, showarrow: false, ...corner }, ...placeNames(map, panel, SAVED_FONT).map((name) => nameAnnotation(map, panel, name)));
    if (panel.disk) layout.shapes.push({ type: "circle", x0: -1, x1: 1, y0: -1, y1: 1, line: { color: "#8f98a3", width: 1 }, ...onPanel });
    if (panel.density) {
      const { canvas, box: [left, right, bottom, top] } = panel.density;
      const place = { x: left, y: top, sizex: right - left, sizey: top - bottom, sizing: "stretch", layer: "below" };
      layout.images.push({ source: canvas.toDataURL(), ...place, ...onPanel });
    }
    data.push(...stillTraces(map, panel));
  }
  if (map.note.textContent) {
    layout.annotations.push({ text: map.note.textContent, showarrow: false, xref: "paper", yref: "paper", x: 0, y: 0, font: { size: 11 } });
  }
  return { figure: { data, layout }, size: { width: width + right, height } };
}

function nameAnnotation(map, panel, { text, at, centre, size, weight }) {
  const [x, y] = projectionOf(map, panel)(...at);
  const place = { x: at[0], y: at[1], xref: panel.xaxis, yref: panel.yaxis, xshift: centre[0] - x, yshift: y - centre[1] };
  return { text: escapeMarkup(text), font: { size, weight, shadow: "auto" }, showarrow: false, xanchor: "center", yanchor: "middle", ...place };
}

function stillTraces(map, panel) {
  const plain = { type: map.spec.traceType, xaxis: panel.xaxis, yaxis: panel.yaxis, hoverinfo: "skip", showlegend: false };
  const lines = (segments, color) => {
    const [x, y] = [0, 1].map((axis) => segments.flatMap(([from, to]) => [from[axis], to[axis], null]));
    return { ...plain, mode: "lines", x, y, line: { color, width: 1 } };
  };
  const traces = markerTraces(map, panel).map((trace) => {
    const text = trace.customdata.map((row) => escapeMarkup(nameOf(map, row)));
    return { ...trace, x: [...trace.x], y: [...trace.y], text, hoverinfo: "text" };
  });
  if (panel.edges) {
    const segments = [];
    forEachEdge(map, panel, (...ends) => segments.push(ends));
    traces.unshift(lines(segments, `rgba(143,152,163,${map.spec.edgeOpacity})`));
  }
  if (map.picked && map.shown[map.picked.row]) {
    const centre = pointOf(panel, map.picked.row);
    const marker = { size: diameterOf(map, panel, map.picked.row) + 8, symbol: "circle-open", color: "#e4572e", line: { width: 2 } };
    traces.push(lines(spokesOf(map, map.picked).map((row) => [centre, pointOf(panel, row)]), "#8f98a3"));
    traces.push({ ...plain, mode: "markers", x: [centre[0]], y: [centre[1]], marker });
  }
  return traces;
}
