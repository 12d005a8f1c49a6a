// The data, indexed: nodes with their edges, findings and group.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const CAPABILITIES = {
  ingest: "Takes in text that outsiders write",
  read: "Reads private data",
  write: "Changes files or other systems",
  egress: "Sends data out",
  exec: "Runs code, so can do all the rest",
};
const LEVELS = ["error", "warning", "note"];

// Ids are kept as a URL can hold them.
const nodes = new Map(
  [...data.agents, ...data.nodes].map((node) => [node.id.toWellFormed(), { ...node, edges: [], findings: [] }]),
);
const findings = new Map(data.findings.map((finding) => [finding.id, finding]));

function nodeOf(id) {
  return nodes.get(id.toWellFormed());
}

for (const edge of data.edges) {
  for (const id of new Set([edge.source, edge.target])) nodeOf(id).edges.push(edge);
}
for (const finding of data.findings) {
  finding.nodes = finding.subjects.map(nodeOf).filter(Boolean);
  for (const node of finding.nodes) node.findings.push(finding);
}
for (const group of data.groups) {
  for (const id of group.members) nodeOf(id).group = group;
}

/** A skill, command or other file that is here only because a finding is about it. */
function isFile(node) {
  return node.id.startsWith("file:");
}

/** "unasked", "asks", or undefined for a capability that the node lacks. */
function holds(node, capability) {
  if (node.unattended?.includes(capability)) return "unasked";
  return node.capabilities?.includes(capability) ? "asks" : undefined;
}

/** A finding's path as stops: each is a run of steps at one node, or in code at one line. */
function stopsOf(finding) {
  const stops = [];
  for (const [index, step] of finding.flow.entries()) {
    const node = nodeOf(step.node);
    const key = node?.kind === "file" ? `${step.node}:${step.location.line}` : step.node;
    if (stops.at(-1)?.key !== key) stops.push({ key, node, location: step.location, numbers: [] });
    stops.at(-1).numbers.push(index + 1);
  }
  return stops;
}

/** The numbers of a finding's steps at each node that it involves, and the edges that it takes. */
function pathOf(finding) {
  const steps = new Map((finding?.nodes ?? []).map((node) => [node, []]));
  const edges = new Set();
  const stops = finding ? stopsOf(finding).filter((stop) => stop.node) : [];
  for (const [index, { node, numbers, location }] of stops.entries()) {
    steps.set(node, [...(steps.get(node) ?? []), ...numbers]);
    // In a cycle the first step is an edge too, from the last stop.
    const from = stops.at(index - 1).node;
    const isHere = (edge) => ["path", "line", "column"].every((key) => edge.location[key] === location[key]);
    const taken = from !== node && node.edges.find((edge) => isHere(edge) && from.edges.includes(edge));
    if (taken) edges.add(taken);
  }
  return { steps, edges };
}
