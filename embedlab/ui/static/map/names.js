// Placing names so that none overlaps another: pinned nodes, then regions, then hubs.
// It runs for every frame of a zoom. For still pictures, figures/maps/names.py follows the same rules.

const AREA_PER_NAME = 4500;
const textRuler = document.createElement("canvas").getContext("2d");

function nameOf(map, row) {
  return decodeText(map.nameBytes.subarray(map.nameOffsets[row], map.nameOffsets[row + 1]));
}

function shortName(text, length) {
  const letters = [...text.trim().replace(/\s+/g, " ")];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : letters.join("");
}

function nameCount(map, panel, candidates) {
  const { maxNames, maxAllNamed, usualNames, topHubs } = map.spec.naming;
  if (maxNames !== null) return maxNames;
  // A small panel takes fewer, and a region's name counts for two.
  const room = Math.max(Math.floor((panel.rect.width * panel.rect.height) / AREA_PER_NAME) - 2 * panel.regions.length, topHubs);
  if (candidates * Math.max(map.panels.length - 1, 1) ** 2 <= maxAllNamed) return room;
  const usual = (usualNames / map.panels.length) * Math.min((map.priority.length / candidates) ** 0.3, 3);
  return Math.floor(Math.min(usual, room / 2 + topHubs));
}

// Each name has its text, its place `at` on the map, its `centre` in pixels, and a `row` or a `group`.
function placeNames(map, panel) {
  const rules = map.spec.naming;
  const { width, height } = panel.rect;
  const [box, project] = [boxOf(map, panel), projectionOf(map, panel)];
  const inView = rowsWithin(map, panel, box);
  const radiusOf = (row) => diameterOf(map, panel, row) / 2;
  // Rectangles, as centres and half sizes. A name should not cover a node either or, in a crowd, a hub.
  const isCrowded = inView.length > rules.maxAllNamed;
  const obstacles = [...(isCrowded ? inView.subarray(0, rules.usualNames) : inView)];
  const markers = obstacles.map((row) => [...project(...pointOf(panel, row)), radiusOf(row), radiusOf(row)]);
  const [texts, names] = [[[0, 0, ...panel.titleSize]], []];
  const isClear = ([x, y], across, up, taken) => taken.every((each) => Math.abs(x - each[0]) >= across + each[2] || Math.abs(y - each[1]) >= up + each[3]);

  function place(name, insist, isPinned = false) {
    const isRegion = name.row === undefined;
    const text = shortName(name.text, rules.maxLength);
    const size = isRegion ? rules.regionFont - (width < 420 || panel.regions.length > 12 ? 2 : 0) : rules.nodeFont;
    const weight = isRegion || isPinned ? 700 : 400;
    textRuler.font = `${weight} ${size}px ${map.layout.font.family}`;
    const [across, up] = [textRuler.measureText(text).width / 2, 0.6 * size];
    const [x, y] = project(...name.at);
    const reach = isRegion ? 0 : radiusOf(name.row) + rules.gap + (name.row === map.spec.focus ? RING_GAP + 1 : 0);
    const fitting = (isRegion ? rules.around : rules.beside)
      .map(([right, above]) => [x + right * (across + reach), y - above * (up + reach)])
      .filter(([x, y]) => x >= across && y >= up && x <= width - across && y <= height - up)
      .filter((centre) => isClear(centre, across + rules.gap, up + rules.gap, texts));
    const centre = fitting.find((each) => isClear(each, 0.9 * across, 0.8 * up, markers)) ?? (insist ? fitting[0] : null);
    if (!centre) return false;
    texts.push([...centre, across, up]);
    return names.push({ ...name, text, size, weight, centre, marked: !isRegion && (isPinned || isCrowded) });
  }
  const placeNode = (row, ...how) => place({ text: nameOf(map, row), at: pointOf(panel, row), row }, ...how);

  for (const row of rowsWithin(map, panel, box, rules.always)) placeNode(row, true, true);
  const firstRegion = texts.length;
  const covered = () => texts.slice(firstRegion).reduce((sum, [, , across, up]) => sum + 4 * across * up, 0) / (width * height);
  for (const region of panel.regions) {
    if (isCrowded && covered() > rules.maxRegionCover) break;
    if (!map.hidden.has(map.spec.groups[region.group].name) && boxContains(box, ...region.at)) place(region, true);
  }

  const candidates = map.selected ? inView.filter((row) => map.selected[row]) : inView;
  const spacing = candidates.length > rules.maxAllNamed && rules.maxNames === null ? rules.spacing : 0;
  const anchors = [];
  const count = nameCount(map, panel, candidates.length);
  for (const row of candidates.subarray(0, Math.max(rules.maxTries, count))) {
    if (anchors.length >= count) break;
    const [x, y] = project(...pointOf(panel, row));
    if (rules.always.includes(row) || anchors.some((each) => Math.hypot(x - each[0], y - each[1]) < spacing)) continue;
    if (placeNode(row, anchors.length < rules.topHubs)) anchors.push([x, y]);
  }
  return names;
}
