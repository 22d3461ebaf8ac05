// Pointing, clicking and the lasso. They look among all nodes, whether those have a marker or not.

const POINTING_PIXELS = 12;
const DRAG_PIXELS = 5;
const DOUBLE_CLICK_MILLISECONDS = 320;

function listenToPointer(map) {
  const { plot, frame } = map;
  plot.addEventListener("pointermove", (event) => event.buttons || pointAt(map, event));
  plot.addEventListener("pointerleave", () => pointAt(map, null));
  plot.addEventListener("wheel", () => pointAt(map, null), { capture: true, passive: true });
  plot.addEventListener("pointerdown", (down) => {
    if (down.button || !panelAt(map, down)) return;
    // Plotly covers the page during a drag, so the end of one is seen only on the window.
    map.gesture = new Promise((ended) => {
      const listeners = new AbortController();
      let dragged = false;
      const move = (event) => (dragged ||= Math.hypot(event.x - down.x, event.y - down.y) >= DRAG_PIXELS);
      addEventListener("pointermove", move, { signal: listeners.signal });
      const end = (up) => {
        listeners.abort();
        setTimeout(ended);
        if (up.type === "pointerup" && !dragged) click(map, down);
      };
      for (const type of ["pointerup", "pointercancel"]) addEventListener(type, end, { signal: listeners.signal });
    });
  });
  // Telling the server of the zoom costs a rerun, so that waits until the user turns to something else.
  frame.addEventListener("pointerleave", (event) => event.buttons || reportZoom(map));
  frame.addEventListener("focusout", () => reportZoom(map));
}

// The panel under the pointer, with the pointer's position in it.
function panelAt(map, event) {
  if (event.target.closest(".modebar")) return null;
  const corner = map.plot.getBoundingClientRect();
  for (const panel of map.panels) {
    const [x, y] = [event.x - corner.x - panel.rect.left, event.y - corner.y - panel.rect.top];
    if (x >= 0 && y >= 0 && x <= panel.rect.width && y <= panel.rect.height) return { panel, x, y };
  }
  return null;
}

function nodeAt(map, event) {
  const found = event && panelAt(map, event);
  if (!found) return null;
  const { panel } = found;
  const [left, , , top] = boxOf(map, panel);
  const { scale } = viewOf(map, panel);
  const [x, y, reach] = [left + found.x / scale, top - found.y / scale, POINTING_PIXELS / scale];
  const distance = (row) => Math.hypot(panel.points[2 * row] - x, panel.points[2 * row + 1] - y) * scale;
  const near = rowsWithin(map, panel, [x - reach, x + reach, y - reach, y + reach]);
  // In a crowd, a named node wins over those that its marker covers.
  const named = panel.names?.find(({ row, marked }) => marked && distance(row) <= diameterOf(map, panel, row) / 2);
  return named?.row ?? near.reduce((best, row) => (best === null || distance(row) < distance(best) ? row : best), null);
}

function click(map, event) {
  const last = map.lastClick;
  map.lastClick = event;
  clearTimeout(map.pendingClick);
  const isDouble = last && event.timeStamp - last.timeStamp < DOUBLE_CLICK_MILLISECONDS && Math.hypot(event.x - last.x, event.y - last.y) < DRAG_PIXELS;
  if (isDouble && map.layout.dragmode) return showWholeMap(map);
  const row = nodeAt(map, event);
  if (row === null) return;
  map.clicked = row;
  // On a zoomed map this may be the first half of a double click, which must pick nothing.
  map.pendingClick = setTimeout(() => map.frame.latest.report("click", [row]), map.zoomed.size ? DOUBLE_CLICK_MILLISECONDS : 0);
}

async function pointAt(map, event) {
  const row = nodeAt(map, event);
  const { tip } = map;
  if (row !== null) {
    const corner = map.plot.getBoundingClientRect();
    const [x, y] = [event.x - corner.x, event.y - corner.y];
    tip.style.translate = `calc(${x}px + ${x > corner.width / 2 ? "-100% - 14px" : "14px"}) calc(${y}px + ${y > 60 ? "-100% - 10px" : "14px"})`;
  }
  if (row === (map.pointed?.row ?? null)) return;
  const star = (map.pointed = row === null ? null : { row, neighbours: new Int32Array() });
  tip.replaceChildren();
  showPointed(map);
  if (!star) return;
  tip.append(element("b", "", nameOf(map, row)));
  // The server drops a map's arrays when it sends the next, and then there is nothing more to say of this one.
  const details = await Promise.all([fetchRow(map.spec.neighbours, row), fetchRow(map.spec.captions, row)]).catch(() => null);
  if (!details || map.pointed !== star) return;
  const [neighbours, caption] = details;
  star.neighbours = neighbours;
  const degree = `${neighbours.length.toLocaleString("en")} neighbour${neighbours.length === 1 ? "" : "s"}`;
  tip.append(element("span", "", [decodeText(caption), degree].filter(Boolean).join(" · ")));
  showPointed(map);
}

function selectByLasso(map, lassoPoints) {
  const panel = map.panels.find((each) => each.xaxis in lassoPoints);
  const [xs, ys] = [lassoPoints[panel.xaxis], lassoPoints[panel.yaxis]];
  const around = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  // The even-odd rule: from inside, a ray to the right crosses the outline an odd number of times.
  const inside = (row) => {
    const x = panel.points[2 * row], y = panel.points[2 * row + 1];
    let odd = false;
    for (let to = 0, from = xs.length - 1; to < xs.length; from = to++) {
      if (ys[to] > y !== ys[from] > y && x < xs[to] + ((xs[from] - xs[to]) * (y - ys[to])) / (ys[from] - ys[to])) odd = !odd;
    }
    return odd;
  };
  map.selection = rowsWithin(map, panel, around).filter(inside).sort();
  map.frame.latest.report("lasso", [...map.selection]);
  applyFilters(map);
  redrawMap(map);
}
