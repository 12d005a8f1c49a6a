// The pieces that every panel is made of. Text only ever enters the page as text nodes.

const byId = (id) => document.getElementById(id);

/** Control and invisible characters, spelled out so that they cannot disguise a name. */
function visible(text) {
  return text.replace(/[\p{C}\p{Default_Ignorable_Code_Point}]/gu, (char) => `\\u{${char.codePointAt(0).toString(16)}}`);
}

function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat(2).filter(Boolean)) parent.append(typeof child === "string" ? visible(child) : child);
  return parent;
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  return fill(made, ...children);
}

function button(className, action, ...children) {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", action);
  return made;
}

function prose(text) {
  return text.split("`").map((part, index) => (index % 2 ? element("code", "", part) : part));
}

function place({ path, line }) {
  return element("span", "place", `${path}:${line}`);
}

function plural(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** A node's or a tool's capabilities: filled where nobody is asked. */
function chips(capabilities, unattended) {
  const chip = (name) => {
    const asks = !unattended.includes(name);
    const made = element("b", `cap ${name} ${asks ? "asks" : ""}`, name);
    made.title = `${CAPABILITIES[name]}. ${asks ? "A person is" : "Nobody is"} asked.`;
    return made;
  };
  return capabilities.length ? element("span", "caps", capabilities.map(chip)) : element("span", "soft", "no capabilities");
}

/** "2 errors", "1 warning". */
function levelCounts(some, levels = ["error", "warning"]) {
  return levels.flatMap((level) => {
    const count = some.filter((finding) => finding.level === level).length;
    return count ? [element("span", `level ${level}`, plural(count, level)), " "] : [];
  });
}

/** What a node is, in a few words. */
function summaryOf(node) {
  if (node.tools) return `${node.kind} (${node.platform})`;
  if (node.kind === "hub") return plural(node.edges.length, "edge");
  return [node.kind, node.target ?? (node.kind === "file" && node.location.path)].filter(Boolean).join(": ");
}

function gateOf(edge) {
  return edge.guards.length ? `gated by ${edge.guards.join(", ")}` : "ungated";
}
