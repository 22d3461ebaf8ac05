// Saving a chart as PNG, SVG or HTML. A map is drawn for paper by the server, which is told what is in view.

// Saved figures are for paper: dark on white, as zoomed on screen, and in SVG with no bitmap.
async function save(frame, plot, format) {
  const { data, component } = frame.latest;
  if (frame.map) return component.setTriggerValue("exported", { zoom: zoomOf(frame.map), hidden: [...frame.map.hidden] });
  const { figure, size } = stillFigure(plot, JSON.parse(data.figure));
  withTextColour(figure, "#1f2630").layout.paper_bgcolor = "#fff";
  if (format === "png") return Plotly.downloadImage(figure, { format, filename: data.name, scale: 3, ...size });

  const text = format === "svg" ? await drawing(plot, figure, size) : await page(figure, data.library);
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: `${data.name}.${format}` }).click();
}

// The figure with the frame, the hidden traces and the ranges that the plot has now.
function stillFigure(plot, figure) {
  if (figure.animation) figure.data = structuredClone(plot.data);
  figure.data.forEach((trace, place) => (trace.visible = plot.data[place].visible));
  for (const [name, axis] of Object.entries(figure.layout)) {
    if (/^[xy]axis/.test(name) && plot.layout[name].autorange === false) axis.range = plot.layout[name].range;
  }
  return { figure, size: { width: plot.clientWidth, height: plot.clientHeight } };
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
  return !cells.length ? svg : svg.replace(/<image [^>]*>(<\/image>)?/g, "");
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
