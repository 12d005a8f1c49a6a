// The table: every node but the hubs, sorted by any column.

const GATE_RANKS = { unasked: 2, asks: 1 };
const byName = new Intl.Collator("en", { numeric: true }).compare;

/** Each column's order: names from A, and anything else with the gravest first. */
const COLUMNS = new Map([
  ["name", (one, other) => byName(one.name, other.name)],
  ["group", (one, other) => byName(one.group.title, other.group.title)],
  ...Object.keys(CAPABILITIES).map((name) => [name, descending((node) => GATE_RANKS[holds(node, name)] ?? 0)]),
  ["findings", descending(gravity)],
]);
const rows = new Map();
const headings = new Map();

function descending(measure) {
  return (one, other) => measure(other) - measure(one);
}

function gravity(node) {
  return LEVELS.reduce((sum, level) => sum * 10_000 + node.findings.filter((each) => each.level === level).length, 0);
}

function gateCell(node, name) {
  const gate = holds(node, name);
  const made = element("td", "gate", gate && element("b", `cap ${name} ${gate}`, gate));
  if (gate) made.firstChild.dataset.capability = name;
  return made;
}

function row(node) {
  const name = button("node", () => choose({ node }), element("b", "", node.name));
  const what = element("div", "soft", summaryOf(node));
  const gates = Object.keys(CAPABILITIES).map((capability) => gateCell(node, capability));
  const counts = element("td", "counts", levelCounts(node.findings, state.notes ? LEVELS : undefined));
  const made = element("tr", "", element("td", "name", name, what), element("td", "group", node.group.title), gates, counts);
  made.addEventListener("click", (event) => event.target.closest("button") || name.click());
  return made;
}

function sorting() {
  const column = state.sort.replace(/^-/, "");
  return COLUMNS.has(column) ? [column, state.sort.startsWith("-") ? -1 : 1] : ["findings", 1];
}

function buildTable() {
  for (const column of COLUMNS.keys()) {
    const turn = () => go({ sort: String(sorting()) === String([column, 1]) ? `-${column}` : column });
    const heading = element("th", column in CAPABILITIES ? "gate" : column, button("", turn, column));
    heading.title = CAPABILITIES[column] ?? "";
    headings.set(column, heading);
  }
  fill(byId("table").tHead, element("tr", "", [...headings.values()]));
}

function showTable(matching, choice, refiltered) {
  if (refiltered) {
    const [column, direction] = sorting();
    const listed = [...matching].filter((node) => node.kind !== "hub");
    listed.sort((one, other) => direction * COLUMNS.get(column)(one, other));
    rows.clear();
    for (const node of listed) rows.set(node, row(node));
    fill(byId("table").tBodies[0], [...rows.values()]);
    const rises = ["name", "group"].includes(column) === direction > 0;
    for (const [each, heading] of headings) heading.ariaSort = each === column ? (rises ? "ascending" : "descending") : null;
  }
  for (const [node, made] of rows) made.classList.toggle("chosen", node === choice.node || Boolean(choice.finding?.nodes.includes(node)));
}
