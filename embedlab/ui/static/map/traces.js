// The nodes that Plotly draws as markers: all, those in view or, where even those are too many, the hubs.

const HUBS_OVER_DENSITY = 150;
const FEW_SELECTED = 500;
const MIN_SELECTED_DIAMETER = 6;
const MAX_GROWN_DIAMETER = 9;
const MAX_GROWING_POINTS = 12000;

function choosePoints(map, panel) {
  const { maxPoints, layers } = map.spec;
  const total = map.priority.length;
  const inView = rowsWithin(map, panel, boxOf(map, panel));
  panel.dense = inView.length > maxPoints;
  panel.partial = total > maxPoints;
  panel.rows = panel.dense ? inView.subarray(0, HUBS_OVER_DENSITY) : panel.partial ? inView : map.priority;
  // Markers grow as zooming makes room for them.
  const room = map.zoomed.has(panel.index) ? (Math.min(total, MAX_GROWING_POINTS) / Math.max(inView.length, 1)) ** 0.22 : 1;
  const small = Math.min(Math.max(Math.sqrt(panel.rect.width * panel.rect.height * map.panels.length) / 560, 0.7), 1);
  panel.growth = small * Math.max(Math.min(room, MAX_GROWN_DIAMETER / layers[0].diameter), 1);
}

function diameterOf(map, panel, row) {
  const usual = map.spec.layers[map.layerOf[row]].diameter * panel.growth * (map.factors?.[row] ?? 1);
  // A few selected nodes must stand out among many.
  return map.selected?.[row] && map.selection.length <= FEW_SELECTED ? Math.max(usual, MIN_SELECTED_DIAMETER) : usual;
}

function colourOf(map, row) {
  const { layers, groups, scale } = map.spec;
  return groups[layers[map.layerOf[row]].group].colour || scale.colours[map.shades[row]];
}

function markerTraces(map, panel) {
  const members = map.spec.layers.map(() => []);
  // Backwards, so that hubs are on top.
  for (const row of panel.rows.toReversed()) if (map.shown[row]) members[map.layerOf[row]].push(row);
  return map.spec.layers.flatMap(({ trace, diameter }, layer) => {
    const rows = members[layer];
    if (!rows.length) return [];
    if (trace.marker.coloraxis) rows.sort((first, second) => map.shades[first] - map.shades[second]);
    const marker = { ...trace.marker, size: map.factors || map.selected ? rows.map((row) => diameterOf(map, panel, row)) : diameter * panel.growth };
    if (marker.coloraxis) marker.color = rows.map((row) => map.shades[row] / (map.spec.scale.colours.length - 1));
    return {
      ...trace,
      type: map.spec.traceType,
      uid: `p${panel.index}l${layer}`,
      xaxis: panel.xaxis,
      yaxis: panel.yaxis,
      x: Float32Array.from(rows, (row) => panel.points[2 * row]),
      y: Float32Array.from(rows, (row) => panel.points[2 * row + 1]),
      customdata: rows,
      marker,
      selectedpoints: map.selected ? [...rows.keys()].filter((place) => map.selected[rows[place]]) : null,
    };
  });
}
