// The bitmaps beneath the markers: all edges, and the density of nodes that are too many for markers.
// They are painted when the view rests, and only stretched while it moves.

const DENSITY_CELL = 1.5;
const MAX_EDGE_OPACITY = 0.5;

function paintUnderlay(map, panel) {
  const box = boxOf(map, panel);
  panel.density = panel.dense ? densityBitmap(map, panel, box) : null;
  panel.edgeBitmap = panel.edges ? edgeBitmap(map, panel, box) : null;
  // It stands in wherever a moving view uncovers nodes that have no marker yet.
  if (panel.partial) panel.overview ??= map.zoomed.has(panel.index) ? densityBitmap(map, panel, panel.bounds) : panel.density;
}

function showUnderlay(map, moving) {
  const { under, plot } = map;
  Object.assign(under, { width: plot.clientWidth * devicePixelRatio, height: plot.clientHeight * devicePixelRatio });
  const context = under.getContext("2d");
  for (const panel of map.panels) {
    const project = projectionOf(map, panel);
    context.save();
    context.scale(devicePixelRatio, devicePixelRatio);
    context.translate(panel.rect.left, panel.rect.top);
    context.beginPath();
    context.rect(0, 0, panel.rect.width, panel.rect.height);
    context.clip();
    const stretched = ({ box: [left, right, bottom, top] }) => {
      const [[x0, y0], [x1, y1]] = [project(left, top), project(right, bottom)];
      return [x0, y0, x1 - x0, y1 - y0];
    };
    if (moving && panel.overview) {
      context.drawImage(panel.overview.canvas, ...stretched(panel.overview));
      context.clearRect(...stretched({ box: panel.restingBox }));
    }
    for (const bitmap of [panel.edgeBitmap, panel.density].filter(Boolean)) {
      context.globalAlpha = bitmap.opacity ?? 1;
      context.drawImage(bitmap.canvas, ...stretched(bitmap));
    }
    context.restore();
  }
}

const newCanvas = (width, height) => Object.assign(document.createElement("canvas"), { width: Math.ceil(width), height: Math.ceil(height) });

// Each cell has the mean colour of its nodes, and an opacity that rises with the logarithm of their number.
function densityBitmap(map, panel, box) {
  const [left, right, bottom, top] = box;
  const scale = viewOfBox(box, panel.rect).scale / DENSITY_CELL;
  const canvas = newCanvas((right - left) * scale, (top - bottom) * scale);
  const { width, height } = canvas;
  const [across, down] = [width / (right - left), height / (top - bottom)];
  const { points } = panel;
  const { shown, selected, layerOf, shades, spec } = map;
  const channels = (colour) => (colour ? [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)) : null);
  const ofLayer = spec.layers.map((layer) => channels(spec.groups[layer.group].colour));
  const ofShade = spec.scale?.colours.map(channels);
  // Red, green, blue and count: of the bright nodes, and then of the faded ones.
  const sums = new Float32Array(8 * width * height);
  for (let row = 0; row < shown.length; row++) {
    const x = (points[2 * row] - left) * across, y = (top - points[2 * row + 1]) * down;
    if (!shown[row] || x < 0 || y < 0 || x >= width || y >= height) continue;
    const at = 8 * ((y | 0) * width + (x | 0)) + (selected && !selected[row] ? 4 : 0);
    const colour = ofLayer[layerOf[row]] ?? ofShade[shades[row]];
    for (let channel = 0; channel < 3; channel++) sums[at + channel] += colour[channel];
    sums[at + 3]++;
  }
  const counts = [];
  for (let at = 0; at < sums.length; at += 8) if (sums[at + 3] + sums[at + 7]) counts.push(sums[at + 3] + sums[at + 7]);
  const full = Math.log(Math.max(Float32Array.from(counts).sort()[Math.floor(0.98 * counts.length)] ?? 0, 3));
  const image = new ImageData(width, height);
  for (let cell = 0; cell < width * height; cell++) {
    const bright = sums[8 * cell + 3] > 0;
    const at = 8 * cell + (bright ? 0 : 4), count = sums[at + 3];
    if (!count) continue;
    for (let channel = 0; channel < 3; channel++) image.data[4 * cell + channel] = sums[at + channel] / count;
    const least = selected && bright ? 0.7 : 0.3;
    image.data[4 * cell + 3] = (bright ? 255 : 50) * (least + (1 - least) * Math.min(Math.log(count) / full, 1));
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
  return { canvas, box };
}

// Calls `visit` with the two ends of each edge to draw: those between shown nodes, with an end in view.
function forEachEdge(map, panel, visit) {
  const { pairs, shown } = map;
  const box = boxOf(map, panel);
  for (let at = 0; at < pairs.length; at += 2) {
    if (!shown[pairs[at]] || !shown[pairs[at + 1]]) continue;
    const [from, to] = [pointOf(panel, pairs[at]), pointOf(panel, pairs[at + 1])];
    if (boxContains(box, ...from) || boxContains(box, ...to)) visit(from, to);
  }
}

function edgeBitmap(map, panel, box) {
  const canvas = newCanvas(panel.rect.width * devicePixelRatio, panel.rect.height * devicePixelRatio);
  const context = canvas.getContext("2d");
  const project = projectionOf(map, panel);
  context.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(context, { strokeStyle: "#8f98a3", globalAlpha: map.spec.edgeOpacity / MAX_EDGE_OPACITY });
  // One stroke for each edge, so that where many run together they add up.
  forEachEdge(map, panel, (from, to) => {
    context.beginPath();
    context.moveTo(...project(...from));
    context.lineTo(...project(...to));
    context.stroke();
  });
  return { canvas, box, opacity: MAX_EDGE_OPACITY };
}
