// Which nodes and findings are shown: by search, by kind and by capability.

const GATES = { unasked: "unasked", asks: "if a person agrees" };
const NO_FILTER = Object.fromEntries(["q", "kind", ...Object.keys(CAPABILITIES)].map((key) => [key, ""]));

/** Words that search for what an agent holds, in place of its name. */
const TERMS = new Map([
  ["shell", { means: "hold a shell (exec finds every way to run code)", test: (node) => node.tools?.some(isShell) }],
  ...Object.keys(CAPABILITIES).map((name) => [name, { means: `have ${name}`, test: (node) => holds(node, name) }]),
]);
const toggles = [];

function isShell(tool) {
  return tool.kind === "shell" && tool.capabilities.length > 0;
}

function searchWords() {
  return state.q.toLowerCase().split(/\s+/).filter(Boolean);
}

function filtering() {
  return Object.keys(NO_FILTER).some((key) => state[key].trim());
}

function nodeText(node) {
  const tools = (node.tools ?? []).map((tool) => tool.name);
  const texts = [node.name, node.group.title, node.kind, node.platform, node.location?.path, node.target, ...tools];
  return (node.text ??= [...texts, ...node.findings.map((finding) => finding.rule)].join("\n").toLowerCase());
}

function matchingNodes() {
  const tests = searchWords().map((word) => TERMS.get(word)?.test ?? ((node) => nodeText(node).includes(word.replaceAll('"', ""))));
  for (const name in CAPABILITIES) {
    if (state[name]) tests.push((node) => (state[name] === "any" ? holds(node, name) : holds(node, name) === state[name]));
  }
  if (state.kind) tests.push((node) => node.kind === state.kind);
  return new Set([...nodes.values()].filter((node) => tests.every((test) => test(node))));
}

/** Those of the matching nodes; but a word that names rules picks the findings of those rules. */
function matchingFindings(matching) {
  const ofRules = searchWords().filter((word) => !TERMS.has(word) && word.includes("-") && data.findings.some((each) => each.rule.includes(word)));
  return data.findings.filter(
    (finding) =>
      (finding.level !== "note" || state.notes) &&
      (!filtering() || finding.nodes.some((node) => matching.has(node))) &&
      ofRules.every((word) => finding.rule.includes(word)),
  );
}

function toggle(name, value, className, ...children) {
  const made = button(className, () => go({ [name]: state[name] === value ? "" : value, node: "", finding: "" }), ...children);
  made.dataset.filter = `${name}-${value}`;
  toggles.push({ name, value, made });
  return made;
}

function capabilityTile([name, meaning]) {
  const counts = Object.entries(GATES).map(([gate, words]) => {
    const count = data.agents.filter((agent) => holds(agent, name) === gate).length;
    const made = toggle(name, gate, `share ${gate}`, element("b", "", count.toLocaleString("en")), ` ${words}`);
    made.disabled = !count;
    made.ariaLabel = `${name}: ${plural(count, "agent")} ${words}`;
    return made;
  });
  return element("div", `tile ${name}`, toggle(name, "any", "meaning", element("b", "", name), " ", element("span", "soft", meaning)), counts);
}

function buildFilters() {
  fill(byId("filters"), Object.entries(CAPABILITIES).map(capabilityTile)).hidden = !data.agents.length;
  const kinds = Map.groupBy([...nodes.values()].filter((node) => node.kind !== "hub"), (node) => node.kind);
  const option = ([kind, all]) => new Option(`${kind[0].toUpperCase()}${kind.slice(1)}s${all.every(isFile) ? " with findings" : ""}`, kind);
  fill(byId("kind"), new Option("Everything", ""), [...kinds].map(option));
  byId("kind").addEventListener("change", () => go({ kind: byId("kind").value, node: "", finding: "" }));
  byId("search").addEventListener("input", () => go({ q: byId("search").value, node: "", finding: "" }, { replace: state.q !== "" }));
  byId("clear").addEventListener("click", () => {
    go(NO_FILTER);
    byId("search").focus();
  });
}

function showFilters(matching) {
  for (const { name, value, made } of toggles) made.ariaPressed = state[name] === value;
  if (byId("search").value !== state.q) byId("search").value = state.q;
  byId("kind").value = state.kind;
  const counts = (some) => Map.groupBy([...some].filter((node) => node.kind !== "hub" && !isFile(node)), (node) => node.kind);
  const [all, found] = [counts(nodes.values()), counts(matching)];
  const kinds = [...all.keys()].filter((kind) => (filtering() ? found.has(kind) : !data.agents.length || all.get(kind)[0].tools));
  const share = (kind) => (filtering() ? `${found.get(kind).length.toLocaleString("en")} of ` : "") + plural(all.get(kind).length, kind);
  fill(byId("count"), kinds.toSorted().map(share).join(", ") || plural(matching.size, "result"));
  byId("clear").hidden = !filtering();
  const term = searchWords().find((word) => TERMS.has(word));
  fill(byId("hint"), term && `Agents that ${TERMS.get(term).means}. To search names instead, write "${term}" in quotes.`).hidden = !term;
  byId("no-nodes").hidden = matching.size > 0;
}
