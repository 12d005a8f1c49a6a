// The picture: a group for each scope, with its drawings and its unconnected nodes; and the chosen finding's path.

const [CARD_WIDTH, CARD_HEIGHT] = data.card;
const ARROW = 7;
const LABEL = 52;
const MOST_UNFOLDED = 120;
const cards = new Map();
const wires = new Map();
const boxes = new Map();

function card(node) {
  const worst = node.findings.find((finding) => finding.level !== "note");
  const below = node.tools ? chips(node.capabilities, node.unattended) : element("span", "soft", summaryOf(node));
  const role = node.kind === "skill" && node.tools && element("span", "soft", " skill");
  const classes = `card ${node.tools ? "agent" : "other"} ${worst?.level ?? ""}`;
  const made = button(classes, () => choose({ node }), element("b", "", node.name, role), below);
  made.title = visible(worst ? `${node.name}: ${plural(node.findings.length, "finding")}` : node.name);
  cards.set(node, made);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return fill(made, ...children);
}

/** A curve from the side of one card to the side of another, level wherever it passes between the cards of a layer. */
function wire(edge, route) {
  const way = Math.sign(route.at(-1)[0] - route[0][0]);
  const half = (way * CARD_WIDTH) / 2;
  const points = route.map(([x, y]) => [x, y + (way < 0 ? 12 : 0)]);
  let path = `M${points[0][0] + half},${points[0][1]}`;
  points.slice(1).forEach(([x, y], index) => {
    const last = index === points.length - 2;
    const [left, level] = [points[index][0] + half, x - half - way * (last && edge.guards.length ? LABEL : ARROW)];
    const middle = (left + level) / 2;
    path += `C${middle},${points[index][1]} ${middle},${y} ${level},${y}H${last ? x - half - way * ARROW : x + half}`;
  });
  const [endX, endY] = points.at(-1);
  const label = (guard, index) =>
    shape("text", { x: endX - half - way * 9, y: endY + [-5, 14, -18][index], "text-anchor": way > 0 ? "end" : "start" }, guard);
  const made = shape(
    "g",
    { class: `edge ${edge.guards.length ? "gated" : "ungated"}` },
    shape("title", {}, `${edge.kind}: ${gateOf(edge)}`),
    shape("path", { class: "wire", d: path }),
    shape("path", { class: "head", d: `M${endX - half},${endY}l${-way * ARROW},-4v8z` }),
    edge.guards.map(label),
  );
  wires.set(edge, made);
  return made;
}

function drawing({ width, height, centres, routes }) {
  const lines = shape("svg", { width, height }, routes.map(([index, route]) => wire(data.edges[index], route)));
  const made = element("div", "drawing", lines);
  Object.assign(made.style, { width: `${width}px`, height: `${height}px` });
  for (const [id, [x, y]] of centres) {
    const placed = made.appendChild(card(nodeOf(id)));
    Object.assign(placed.style, { left: `${x - CARD_WIDTH / 2}px`, top: `${y - CARD_HEIGHT / 2}px` });
  }
  return element("div", "scroll", made);
}

function tally(members) {
  const kinds = Map.groupBy(members.filter((node) => node.kind !== "hub" && !isFile(node)), (node) => node.kind);
  const counts = [...kinds].map(([kind, all]) => plural(all.length, kind)).join(", ");
  return element("span", "tally", counts, " ", levelCounts([...new Set(members.flatMap((node) => node.findings))]));
}

function groupBox({ scope, title, drawings, loose }) {
  const drawn = drawings.map((each) => each.centres.map(([id]) => nodeOf(id)));
  const members = [...drawn.flat(), ...loose.map(nodeOf)];
  const name = element("span", "name", element("b", "", title), " ", element("span", "soft", scope.kind));
  const summary = element("summary", "", name, tally(members));
  summary.title = visible(scope.path);
  const frames = drawings.map(drawing);
  const grid = loose.length && element("div", "grid", loose.map((id) => card(nodeOf(id))));
  const box = element("details", "", summary, frames, grid);
  frames.forEach((frame, index) => boxes.set(frame, drawn[index]));
  boxes.set(box, members);
  return box;
}

function unfold(open) {
  for (const box of byId("groups").children) box.open = open;
  byId("fold").textContent = open ? "Fold all" : "Unfold all";
}

function buildPicture() {
  document.body.style.setProperty("--card-width", `${CARD_WIDTH}px`);
  document.body.style.setProperty("--card-height", `${CARD_HEIGHT}px`);
  fill(byId("groups"), data.groups.filter((group) => group.drawings.length || group.loose.length).map(groupBox));
  byId("fold").addEventListener("click", () => unfold(byId("fold").textContent === "Unfold all"));
}

function showPicture(matching, choice, refiltered) {
  const path = pathOf(choice.finding);
  const wanted = (node) => matching.has(node) || path.steps.has(node) || node === choice.node;
  for (const [node, made] of cards) {
    made.hidden = !wanted(node) && made.parentElement.matches(".grid");
    made.classList.toggle("chosen", node === choice.node);
    made.classList.toggle("on-path", path.steps.has(node));
    made.classList.toggle("dim", path.steps.size ? !path.steps.has(node) : !wanted(node));
    if (path.steps.get(node)?.length) made.dataset.step = path.steps.get(node).join(" ");
    else delete made.dataset.step;
  }
  for (const [edge, made] of wires) {
    made.classList.toggle("chosen", Boolean(choice.node?.edges.includes(edge)));
    made.classList.toggle("on-path", path.edges.has(edge));
    made.classList.toggle("dim", path.steps.size > 0 && !path.edges.has(edge));
  }
  for (const [box, members] of boxes) box.hidden = !members.some(wanted);
  if (refiltered) unfold(filtering() || data.agents.length <= MOST_UNFOLDED || byId("groups").children.length === 1);
  for (const node of choice.node ? [choice.node] : path.steps.keys()) cards.get(node).closest("details").open = true;
}

/** The path in one line, since its nodes may lie far apart, behind a hub whose edges are not drawn, or in code. */
function showPath(finding) {
  const stop = ({ node, location, numbers }) => {
    const name = node?.kind === "file" || !node ? `${location.path.split("/").at(-1)}:${location.line}` : node.name;
    const label = [element("span", "number", numbers.join(" ")), element("b", "", name)];
    return element("li", "", node ? button("stop", () => choose({ node }), label) : element("span", "stop", label));
  };
  const stops = finding ? stopsOf(finding) : [];
  fill(byId("path"), element("ol", "", stops.map(stop))).hidden = !stops.length;
}
