// The legend. A group's marker hides or shows it, and its name selects its nodes.

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function swatch({ colour, shape }) {
  const made = element("i", shape);
  made.style.setProperty("--colour", colour);
  return made;
}

function showLegend(map) {
  const { title, groups, sides, scale, sizes } = map.spec;
  const key = JSON.stringify([title, groups, sides, scale, sizes, map.spec.selects]);
  if (key !== map.legendKey) {
    const section = (heading, ...entries) => (entries.length ? [element("section", "", element("h6", "", heading), ...entries)] : []);
    const entries = groups.flatMap((group, index) => (group.colour && title ? groupEntry(map, group, index) : []));
    map.legend.replaceChildren(
      ...section("Side", ...sides.map((side) => element("div", "entry", element("span", "marker", swatch(side)), side.name))),
      ...section(title, ...(scale ? [colourBar(scale)] : []), ...entries),
      ...section(sizes?.title, ...(sizes ? [sizeKey(sizes)] : [])),
    );
    map.legendKey = key;
  }
  for (const toggle of map.legend.querySelectorAll("button.marker")) toggle.ariaPressed = map.hidden.has(toggle.value);
  map.frame.classList.toggle("single", map.panels.length === 1);
}

function groupEntry(map, group, index) {
  const toggle = Object.assign(element("button", "marker", swatch(group)), { value: group.name, title: "Hide or show", ariaLabel: `Hide ${group.name}` });
  toggle.onclick = () => {
    if (!map.hidden.delete(group.name)) map.hidden.add(group.name);
    const hidden = map.spec.groups.flatMap((each, place) => (map.hidden.has(each.name) ? place : []));
    if (map.spec.selects) map.frame.latest.report("hide", hidden);
    applyFilters(map);
    redrawMap(map);
  };
  const name = element("button", "name", element("span", "", group.name), element("small", "", group.size.toLocaleString("en")));
  name.title = map.spec.selects ? `${group.name}\nClick to select; with Shift, to add to the selection` : group.name;
  name.onclick = (event) => {
    if (!map.spec.selects || map.hidden.has(group.name)) return toggle.click();
    map.frame.latest.report(event.shiftKey ? "add group" : "group", [index]);
  };
  return element("div", "entry", toggle, name);
}

function colourBar({ colours, ticks }) {
  const bar = element("div", "colour-bar");
  bar.style.setProperty("--colours", colours.join());
  for (const [text, position] of ticks) {
    bar.append(element("span", "", text));
    bar.lastChild.style.setProperty("--at", position);
  }
  return bar;
}

function sizeKey({ samples }) {
  return element("div", "size-key", ...samples.map(([text, diameter]) => {
    const dot = element("i", "");
    dot.style.width = dot.style.height = `${diameter}px`;
    return element("span", "", dot, text);
  }));
}
