// What the page shows is kept in the URL, so Back, a reload and a link all give the same view.

const DEFAULTS = { view: "picture", q: "", kind: "", sort: "", notes: "", node: "", finding: "" };
for (const name in CAPABILITIES) DEFAULTS[name] = "";

let state = { ...DEFAULTS };

function readState() {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(Object.entries(DEFAULTS).map(([key, value]) => [key, given.get(key) ?? value]));
}

/** Change the view. `replace` leaves no step for Back, as while a word is being typed. */
function go(changes, { replace = false } = {}) {
  const next = Object.entries({ ...state, ...changes }).filter(([key, value]) => value !== DEFAULTS[key]);
  const hash = `#${new URLSearchParams(next)}`;
  if (hash !== (location.hash || "#")) history[replace ? "replaceState" : "pushState"](null, "", hash);
  show();
}

function choose({ node, finding } = {}) {
  go({ node: node?.id ?? "", finding: finding?.id ?? "" });
}

function chosen() {
  return { node: nodes.get(state.node), finding: findings.get(state.finding) };
}
