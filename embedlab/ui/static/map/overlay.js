// What lies above the markers: names, and the ring and edges of the picked node and of the one pointed at.

const RING_GAP = 4;

function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function showOverlay(map) {
  const panels = map.panels.map((panel) => {
    const { left: x, top: y, width, height } = panel.rect;
    const project = projectionOf(map, panel);
    panel.names = placeNames(map, panel);
    panel.pointedLayer = svgElement("g", { class: "pointed" });
    const [cx, cy] = project(0, 0);
    const disk = panel.disk ? [svgElement("circle", { class: "disk", cx, cy, r: viewOf(map, panel).scale })] : [];
    const picked = svgElement("g", { class: "picked" }, ...starElements(map, panel, map.picked));
    const names = svgElement("g", { class: "names" }, ...panel.names.flatMap((name) => nameElements(map, panel, name)));
    return svgElement("svg", { x, y, width, height }, ...disk, picked, panel.pointedLayer, names);
  });
  map.over.replaceChildren(...panels);
  showPointed(map);
}

function showPointed(map) {
  for (const panel of map.panels) panel.pointedLayer?.replaceChildren(...starElements(map, panel, map.pointed));
}

function nameElements(map, panel, { text, at, centre: [x, y], size, weight, row, group, marked }) {
  const name = svgElement("text", { x, y, "font-size": size, "font-weight": weight }, text);
  if (row === undefined) {
    name.classList.add("region");
    name.style.setProperty("--colour", map.spec.groups[group].colour);
    return [name];
  }
  name.dataset.row = row;
  if (!marked) return [name];
  // In a crowd, an outline tells which node the name belongs to.
  const [cx, cy] = projectionOf(map, panel)(...at);
  const isDot = map.spec.layers[map.layerOf[row]].trace.marker.symbol === "circle";
  return [svgElement("circle", { cx, cy, r: Math.max(diameterOf(map, panel, row) / 2, 2.5), fill: isDot ? colourOf(map, row) : "none" }), name];
}

// The shown neighbours of a star's node, as far as their edges are drawn.
function spokesOf(map, star) {
  return [...star.neighbours.filter((row) => map.shown[row]).subarray(0, map.spec.maxSpokes)];
}

function starElements(map, panel, star) {
  if (!star || !map.shown[star.row]) return [];
  const project = projectionOf(map, panel);
  const [cx, cy] = project(...pointOf(panel, star.row));
  const ends = spokesOf(map, star).map((row) => project(...pointOf(panel, row)));
  const isCrowded = map.priority.length > map.spec.naming.maxAllNamed;
  const opacity = Math.min(Math.max(2.4 / Math.sqrt(ends.length), 0.14), 0.6);
  return [
    svgElement("path", { class: "spokes", opacity, d: ends.map((end) => `M${cx} ${cy}L${end}`).join("") }),
    svgElement("path", { class: "ends", d: isCrowded ? ends.map((end) => `M${end}h0`).join("") : "" }),
    svgElement("circle", { class: "ring", cx, cy, r: diameterOf(map, panel, star.row) / 2 + RING_GAP }),
  ];
}
