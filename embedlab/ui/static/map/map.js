// Draws a figure that has a `map`, as figures/maps/browser_figure.py describes it. Plotly draws the markers,
// zooms, pans and draws the lasso. The zoom and the hidden groups belong to the browser.

const REST_MILLISECONDS = 120;

async function drawMap(frame, figure, isCurrent) {
  const map = (frame.map ??= newMap(frame));
  const { map: spec, layout } = figure;
  let arrays;
  try {
    arrays = await loadArrays(map, spec);
  } catch (error) {
    // The server drops a map's arrays when it sends the next. After any other failure, the next rerun tries again.
    if (!isCurrent()) return;
    map.note.textContent = `The map could not be loaded. ${error.message}`;
    frame.drawn = undefined;
    return;
  }
  await map.gesture;
  if (!isCurrent()) return;
  const before = map.spec;
  const moved = before?.frameKey === spec.frameKey && before.panels.some((panel, index) => panel.points.digest !== spec.panels[index].points.digest);
  frame.classList.toggle("animating", moved && spec.traceType === "scatter" && arrays.priority.length * spec.panels.length < 700);
  if (before?.frameKey !== spec.frameKey) Object.assign(map, { zoomed: null, dragmode: layout.dragmode, config: mapConfig(map, figure) });
  if (!map.zoomed || before.title !== spec.title) map.hidden = new Set(spec.hidden);
  Object.assign(map, arrays, { spec, layout, pointed: null });
  map.tip.replaceChildren();
  applyFilters(map);
  showLegend(map);
  arrangePanels(map);
  if (!map.zoomed) {
    map.zoomed = new Map(spec.zoomed.map(([index, ...box]) => [index, viewOfBox(box, map.panels[index].rect)]));
    map.reportedZoom = String(spec.zoomed);
  } else if (spec.focus !== null && spec.focus !== before.focus && spec.focus !== map.clicked) bringIntoView(map, spec.focus);
  await redrawMap(map);
}

function newMap(frame) {
  frame.classList.add("map");
  const parts = ["cells", "under", "over", "tip", "note", "legend"].map((name) => [name, frame.querySelector(`.map-${name}`)]);
  return { frame, plot: frame.querySelector(".plot"), ...Object.fromEntries(parts), loaded: new Map() };
}

async function loadArrays(map, spec) {
  const load = arrayLoader(map);
  const wanted = {
    ...Object.fromEntries(Object.entries(spec.arrays).map(([name, array]) => [name, load(array)])),
    panels: Promise.all(spec.panels.map(async (panel, index) => ({ ...panel, index, points: await load(panel.points) }))),
    picked: spec.focus === null ? null : fetchRow(spec.neighbours, spec.focus).then((neighbours) => ({ row: spec.focus, neighbours })),
    font: document.fonts.ready,
  };
  return Object.fromEntries(await Promise.all(Object.entries(wanted).map(async ([name, value]) => [name, await value])));
}

// Marks the nodes that are shown, and those that are selected.
function applyFilters(map) {
  const { layers, groups } = map.spec;
  const isShown = layers.map((layer) => !map.hidden.has(groups[layer.group].name));
  map.shown = map.layerOf.map((layer) => isShown[layer]);
  map.selected = map.selection.length ? new Uint8Array(map.shown.length) : null;
  for (const row of map.selection) map.selected[row] = 1;
  for (const panel of map.panels) panel.overview = null;
}

async function redrawMap(map) {
  const { plot, frame } = map;
  clearTimeout(map.resting);
  await map.gesture;
  if (!plot.clientWidth) return;
  frame.ariaBusy = true;
  showLegend(map);
  arrangePanels(map);
  for (const panel of map.panels) {
    choosePoints(map, panel);
    paintUnderlay(map, panel);
    panel.restingBox = boxOf(map, panel);
  }
  const dense = map.panels.some((panel) => panel.dense) ? ["Shaded by density. Zoom in for single nodes."] : [];
  map.note.textContent = [...dense, ...map.spec.notes].join(" ");
  showUnderlay(map, false);
  showOverlay(map);
  await Plotly.react(plot, map.panels.flatMap((panel) => markerTraces(map, panel)), mapLayout(map), map.config);
  if (!map.listening) listenToMap(map);
  frame.ariaBusy = false;
}

function mapLayout(map) {
  return {
    ...structuredClone(map.layout),
    ...Object.assign({}, ...map.panels.map((panel) => panelAxes(map, panel))),
    width: map.plot.clientWidth,
    height: map.plot.clientHeight,
    margin: { l: 0, r: 0, t: 0, b: 0, autoexpand: false },
    hovermode: false,
    dragmode: map.dragmode,
  };
}

function mapConfig(map, { map: spec, layout }) {
  const whole = { name: "whole", title: "Whole map", icon: Plotly.Icons.autoscale, click: () => showWholeMap(map) };
  const zooms = Boolean(layout.dragmode);
  const buttons = [...(spec.selects ? ["lasso2d", "pan2d"] : []), "zoomIn2d", "zoomOut2d", whole];
  return { displaylogo: false, displayModeBar: zooms, modeBarButtons: [buttons], scrollZoom: zooms, doubleClick: false, showTips: false };
}

function showWholeMap(map) {
  map.zoomed.clear();
  redrawMap(map);
}

function listenToMap(map) {
  const { plot } = map;
  map.listening = true;
  const follow = (event) => {
    map.dragmode = event.dragmode ?? map.dragmode;
    if (!followRanges(map, event)) return;
    map.frame.ariaBusy = true;
    cancelAnimationFrame(map.nextFrame);
    map.nextFrame = requestAnimationFrame(() => (showUnderlay(map, true), showOverlay(map)));
    clearTimeout(map.resting);
    map.resting = setTimeout(() => (cancelAnimationFrame(map.nextFrame), redrawMap(map)), REST_MILLISECONDS);
  };
  plot.on("plotly_relayouting", follow);
  plot.on("plotly_relayout", follow);
  plot.on("plotly_selected", (event) => event?.lassoPoints && selectByLasso(map, event.lassoPoints));
  listenToPointer(map);
}
