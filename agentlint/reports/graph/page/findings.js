// The list of findings, gravest first, and of what was not analysed.

const MOST_NAMED = 3;
const listed = new Map();
let shownFindings = [];

function findingButton(finding) {
  const names = [...new Set(finding.nodes.map((node) => node.name))];
  const about = names.slice(0, MOST_NAMED).join(", ") + (names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "");
  const where = data.groups.length > 1 && finding.nodes.length ? ` · ${finding.nodes[0].group.title}` : "";
  const parts = [element("span", "level", finding.level), element("b", "", finding.rule), element("span", "soft", about || finding.location.path, where)];
  return button(`finding ${finding.level}`, () => choose({ finding }), parts);
}

function buildFindings() {
  for (const finding of data.findings) listed.set(finding, findingButton(finding));
  fill(byId("findings"), [...listed.values()]);
  byId("notes").addEventListener("change", () => go({ notes: byId("notes").checked ? "1" : "" }));
  const gap = ({ what, location }) => element("div", "row", prose(what), place(location));
  const summary = element("summary", "", `${plural(data.unresolved.length, "place")} not analysed`);
  fill(byId("gaps"), summary, data.unresolved.map(gap)).hidden = !data.unresolved.length;
}

function showFindings(matching, choice) {
  shownFindings = matchingFindings(matching);
  const shown = new Set(shownFindings);
  for (const [finding, made] of listed) {
    made.hidden = !shown.has(finding);
    made.ariaPressed = finding === choice.finding;
  }
  const counts = levelCounts(shownFindings);
  fill(byId("totals"), counts.length ? counts : "Findings");
  fill(byId("note-count"), plural(data.findings.filter((finding) => finding.level === "note").length, "note"));
  byId("notes").checked = Boolean(state.notes);
  byId("no-findings").hidden = shown.size > 0;
}

/** Choose the finding `offset` places down the list, or the first when none is chosen. */
function stepFinding(offset) {
  const index = shownFindings.indexOf(chosen().finding);
  const finding = shownFindings[index < 0 ? 0 : index + offset];
  if (finding) choose({ finding });
}
