// The details panel: what is known about the chosen node or finding.

const ORIGINS = {
  named: "Named at",
  inherited: "Inherited, as no tools are listed at",
  default: "On by default at",
  server: "Comes with the whole server at",
};
const AUDIENCES = { writers: "writers only", unknown: "whoever gets past a script", apps: "any GitHub App", anyone: "anyone" };
const STARTS = {
  none: "The model can start it with nobody asked.",
  asked: "The model can start it once a person agrees. After that, nobody is asked about its tools.",
  "user only": "Only a person can start it. After that, nobody is asked about its tools.",
};
const KEYS = { "/": "Search", "j k": "Next and previous finding", "↑ ↓": "Move in a list", Enter: "Open", Esc: "Close, and go back to the list" };

function section(title, parts) {
  return parts.length ? [element("h3", "", title), ...parts] : [];
}

function nodeLink(node) {
  return button("link", () => choose({ node }), node.name);
}

function grantRow(tool) {
  const line = (...parts) => element("div", "soft", ...parts);
  return element(
    "div",
    "row grant",
    element("div", "", element("code", "", tool.name), element("span", "soft", tool.unattended ? "" : " asks a person")),
    chips(tool.capabilities, tool.unattended ? tool.capabilities : []),
    line(ORIGINS[tool.origin], place(tool.location)),
    tool.approval && line("Nobody is asked because of ", prose(tool.approval.setting), place(tool.approval.location)),
    tool.implied.length && line(`Running code implies ${tool.implied.join(", ")}.`),
    tool.limits.length && line(`Limited to ${tool.limits.join(", ")}`),
    tool.assumed && line(prose(tool.assumed)),
  );
}

function triggerRow({ event, audience, location }) {
  return element("div", "row", element("code", "", event), element("span", "soft", ` for ${AUDIENCES[audience]} `), place(location));
}

function edgeRow(edge, node) {
  const end = (id) => (id === node.id ? node.name : nodeLink(nodeOf(id)));
  const sentence = [end(edge.source), element("span", "soft", ` ${edge.kind.replaceAll("-", " ")} `), end(edge.target)];
  return element("div", "row", element("div", "", sentence), element("div", "soft", gateOf(edge), place(edge.location)));
}

function findingRow(finding) {
  const made = findingButton(finding);
  fill(made.lastChild, prose(finding.message));
  return made;
}

function abilityRow(node, name) {
  const gate = holds(node, name);
  return element("div", "ability", chips([name], node.unattended), ` ${CAPABILITIES[name]}`, element("span", "soft", `: ${GATES[gate]}`));
}

function nodeDetails(node) {
  const danger = (tool) => tool.capabilities.length + (tool.unattended && tool.capabilities.length ? 0.5 : 0);
  const { title, scope } = node.group;
  return [
    element("h2", "", node.name),
    element("div", "soft", node.tools ? summaryOf(node) : node.kind, scope.kind && `, in ${scope.kind} ${title}`),
    node.location && place(node.location),
    node.target && element("p", "", element("code", "", node.target)),
    STARTS[node.start] && element("p", "", STARTS[node.start]),
    section("Runs on", (node.triggers ?? []).map(triggerRow)),
    section("Can", (node.capabilities ?? []).map((name) => abilityRow(node, name))),
    section("Findings", node.findings.map(findingRow)),
    section("Tools", (node.tools ?? []).toSorted(descending(danger)).map(grantRow)),
    section("Connections", node.edges.map((edge) => edgeRow(edge, node))),
  ];
}

function findingDetails(finding) {
  const near = ({ path, line }) => place({ path: path === finding.location.path ? path.split("/").at(-1) : path, line });
  const remark = (tag, className) => (each) => element(tag, className, prose(each.label), near(each.location));
  const subject = (node) => element("div", "row", nodeLink(node), element("span", "soft", ` in ${node.group.title}`));
  return [
    element("div", `level ${finding.level}`, finding.level),
    element("h2", "", finding.rule),
    place(finding.location),
    element("p", "", prose(finding.message)),
    section("Fix", [element("div", "", prose(finding.fix))]),
    section("Path", finding.flow.length ? [element("ol", "", finding.flow.map(remark("li", "")))] : []),
    section("About", finding.nodes.map(subject)),
    section("See also", finding.related.map(remark("div", "row"))),
  ];
}

function toolbar(finding) {
  const index = shownFindings.indexOf(finding);
  const step = (offset, label) => {
    const made = button("link", () => stepFinding(offset), label);
    made.disabled = !shownFindings[index + offset];
    return made;
  };
  const steps = index >= 0 && [step(-1, "Previous"), element("span", "soft", `${index + 1} of ${shownFindings.length}`), step(1, "Next")];
  return element("div", "toolbar", button("link close", () => choose(), "‹ Close"), steps);
}

function help() {
  const key = ([keys, effect]) => element("div", "row", element("kbd", "", keys), effect);
  return [
    element("h2", "", "What could each agent reach?"),
    element("p", "soft", "Choose an agent to see where its tools come from, or a finding to see its path. The address of this page keeps the view."),
    section("Keys", Object.entries(KEYS).map(key)),
  ];
}

function showDetails({ node, finding }) {
  const parts = node ? nodeDetails(node) : finding && findingDetails(finding);
  fill(byId("details"), parts ? [toolbar(finding), ...parts] : help()).scrollTop = 0;
  byId("details").querySelector("h2").tabIndex = -1;
}
