// Brings every panel into line with the URL.

const VIEWS = { picture: "Picture", table: "Table", findings: "Findings" };
const viewButtons = Object.entries(VIEWS).map(([view, label]) => [view, button(view, () => go({ view, node: "", finding: "" }), label)]);
let started = false;

function reveal(choice) {
  const node = choice.node ?? (choice.finding && [...pathOf(choice.finding).steps.keys()][0]);
  const shown = state.view === "table" ? rows.get(node) : cards.get(node);
  shown?.scrollIntoView({ block: choice.node && started ? "nearest" : "center", inline: "nearest" });
  listed.get(choice.finding)?.scrollIntoView({ block: "nearest" });
}

function show() {
  const [earlier, before] = [state, chosen()];
  state = readState();
  if (!Object.hasOwn(VIEWS, state.view)) state.view = DEFAULTS.view;
  const changed = (...keys) => !started || keys.some((key) => state[key] !== earlier[key]);
  const refiltered = changed(...Object.keys(NO_FILTER));
  const [matching, choice] = [matchingNodes(), chosen()];

  document.body.dataset.view = state.view;
  document.body.classList.toggle("choosing", Boolean(choice.node || choice.finding));
  document.title = visible([choice.node?.name ?? choice.finding?.rule, data.title, "agentlint"].filter(Boolean).join(" - "));
  for (const [view, made] of viewButtons) made.ariaPressed = view === state.view;
  showFilters(matching);
  showFindings(matching, choice);
  showPicture(matching, choice, refiltered);
  showPath(choice.finding);
  if (state.view === "table") showTable(matching, choice, refiltered || changed("view", "sort", "notes"));
  resetTabStops();
  if (refiltered || changed("view")) document.querySelector("main").scrollTop = 0;
  if (changed("node", "finding")) {
    showDetails(choice);
    reveal(choice);
    if (started || choice.node || choice.finding) moveFocus(choice, before);
  }
  started = true;
}

fill(byId("title"), data.title);
fill(byId("views"), viewButtons.map(([, made]) => made));
buildFilters();
buildFindings();
buildPicture();
buildTable();
buildKeyboard();
addEventListener("popstate", show);
show();
