// Where the panels are, and what each shows. A view is a centre and a scale, in pixels to a unit, so that
// a panel that changes its size shows more or less of the map at the same zoom.

const PANEL_GAP = 8;
const MARKER_ROOM = 10;

// Gives each panel its rectangle, beneath its title.
function arrangePanels(map) {
  const { clientWidth: width, clientHeight: height } = map.plot;
  const count = map.panels.length;
  // Only the network keeps its shape when a setting changes, so only its shape may decide the arrangement.
  const [left, right, bottom, top] = map.panels[0].edges ? map.panels[0].bounds : [0, 1, 0, 1];
  const sideWith = (columns) => Math.min(((width / columns) * (top - bottom)) / (right - left), height / Math.ceil(count / columns) - 30);
  const usual = map.spec.columns;
  // On a narrow screen, fewer columns give larger maps.
  const columns = [usual, 2, 1].reduce((best, each) => (each < usual && sideWith(each) > 1.1 * sideWith(best) ? each : best));
  const [across, down] = [(width + PANEL_GAP) / columns, (height + PANEL_GAP) / Math.ceil(count / columns)];
  const cells = map.panels.map((panel, index) => {
    panel.cell = { left: (index % columns) * across, top: Math.floor(index / columns) * down, width: across - PANEL_GAP, height: down - PANEL_GAP };
    const cell = element("div", "map-cell", element("p", "", element("b", "", panel.title), " ", element("span", "", panel.details)));
    for (const [name, pixels] of Object.entries(panel.cell)) cell.style[name] = `${pixels}px`;
    return cell;
  });
  map.cells.replaceChildren(...cells);
  // One wide panel has room for its title in a corner.
  const headroom = count === 1 && width > 1.4 * height ? 0 : Math.max(...cells.map((cell) => cell.firstChild.offsetHeight));
  for (const panel of map.panels) {
    const title = cells[panel.index].firstChild;
    panel.titleSize = headroom ? [0, 0] : [title.offsetWidth, title.offsetHeight];
    panel.rect = { ...panel.cell, top: panel.cell.top + headroom, height: Math.max(panel.cell.height - headroom, 1) };
  }
}

function viewOfBox([left, right, bottom, top], { width, height }) {
  return { x: (left + right) / 2, y: (bottom + top) / 2, scale: Math.min(width / (right - left), height / (top - bottom)) };
}

function viewOf(map, panel) {
  const { width, height } = panel.rect;
  const inset = Math.min(MARKER_ROOM, width / 2, height / 2);
  return map.zoomed.get(panel.index) ?? viewOfBox(panel.bounds, { width: width - inset, height: height - inset });
}

function boxOf(map, panel) {
  const { x, y, scale } = viewOf(map, panel);
  const [across, up] = [panel.rect.width / scale / 2, panel.rect.height / scale / 2];
  return [x - across, x + across, y - up, y + up];
}

// A function from the map's coordinates to pixels from the panel's top left corner.
function projectionOf(map, panel) {
  const [left, , , top] = boxOf(map, panel);
  const { scale } = viewOf(map, panel);
  return (x, y) => [(x - left) * scale, (top - y) * scale];
}

const pointOf = (panel, row) => [panel.points[2 * row], panel.points[2 * row + 1]];
const boxContains = ([left, right, bottom, top], x, y) => x >= left && x <= right && y >= bottom && y <= top;
const axisName = (axis) => `${axis[0]}axis${axis.slice(1)}`;

// The nodes of `rows` that are in `box` and not hidden, in the same order.
function rowsWithin(map, { points }, [left, right, bottom, top], rows = map.priority) {
  const { shown } = map;
  const found = new Int32Array(rows.length);
  let count = 0;
  for (let place = 0; place < rows.length; place++) {
    const row = rows[place], x = points[2 * row], y = points[2 * row + 1];
    if (x >= left && x <= right && y >= bottom && y <= top && shown[row]) found[count++] = row;
  }
  return found.subarray(0, count);
}

function panelAxes(map, panel) {
  const { clientWidth, clientHeight } = map.plot;
  const { left, top, width, height } = panel.rect;
  const box = boxOf(map, panel);
  const domain = (start, length, whole) => [Math.max(start / whole, 0), Math.min((start + length) / whole, 1)];
  const axis = (range, domain, anchor) => ({ visible: false, autorange: false, range, domain, anchor });
  return {
    [axisName(panel.xaxis)]: axis(box.slice(0, 2), domain(left, width, clientWidth), panel.yaxis),
    [axisName(panel.yaxis)]: axis(box.slice(2), domain(clientHeight - top - height, height, clientHeight), panel.xaxis),
  };
}

// Takes on the ranges in one of Plotly's relayout events, and returns whether it had any.
function followRanges(map, event) {
  const moved = map.panels.filter((panel) => {
    const box = [panel.xaxis, panel.yaxis].flatMap((axis) => [0, 1].map((end) => event[`${axisName(axis)}.range[${end}]`]));
    if (box.every((value) => value === undefined)) return false;
    const before = boxOf(map, panel);
    return map.zoomed.set(panel.index, viewOfBox(box.map((value, place) => value ?? before[place]), panel.rect));
  });
  return moved.length > 0;
}

// Moves each zoomed panel that does not show this node to where it is.
function bringIntoView(map, row) {
  for (const panel of map.panels) {
    const [x, y] = pointOf(panel, row);
    if (!boxContains(boxOf(map, panel), x, y)) map.zoomed.set(panel.index, { ...viewOf(map, panel), x, y });
  }
}

// The index and the box of each zoomed panel, in one list.
function zoomOf(map) {
  return map.panels.filter((panel) => map.zoomed.has(panel.index)).flatMap((panel) => [panel.index, ...boxOf(map, panel)]);
}

function reportZoom(map) {
  const values = zoomOf(map);
  if (map.spec.selects && String(values) !== map.reportedZoom) map.frame.latest.report("zoom", values);
  map.reportedZoom = String(values);
}
