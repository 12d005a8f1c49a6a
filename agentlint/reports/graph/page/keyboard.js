// Keys and focus. Each long list is one stop for Tab, and the arrow keys move within it.

const LISTS = { findings: ".finding", groups: "summary, .card", table: ".node" };
const MOVES = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity };
const tabStops = new Map();
let opener = null;

function itemsOf(list) {
  const isShown = (item) => !item.closest("[hidden]") && (item.matches("summary") || !item.closest("details:not([open])"));
  return [...byId(list).querySelectorAll(LISTS[list])].filter(isShown);
}

function setTabStop(list, item) {
  if (tabStops.get(list)) tabStops.get(list).tabIndex = -1;
  if (item) item.tabIndex = 0;
  tabStops.set(list, item);
}

function resetTabStops() {
  for (const list in LISTS) {
    for (const item of byId(list).querySelectorAll(`:is(${LISTS[list]}):not([tabindex])`)) item.tabIndex = -1;
    const items = itemsOf(list);
    if (!items.includes(tabStops.get(list))) setTabStop(list, items[0]);
  }
}

/** Focus follows a choice into its details. When they close, it goes back to where the choice was made. */
function moveFocus(choice, before) {
  if (choice.node || choice.finding) {
    byId("details").querySelector("h2").focus({ preventScroll: true });
  } else if (!document.activeElement.closest("header, #filters")) {
    const fromList = before.finding && (!opener || opener.matches(".finding"));
    const places = [fromList && listed.get(before.finding), opener, cards.get(before.node), tabStops.get("findings"), byId("search")];
    places.find((each) => each?.isConnected && each.checkVisibility()).focus();
    opener = null;
  }
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const list = Object.keys(LISTS).find((id) => byId(id).contains(event.target) && event.target.matches(LISTS[id]));
  if (event.key === "Escape") return choose();
  if (event.target.matches("#search, select")) return;
  if (event.key === "/") byId("search").focus();
  else if (event.key === "j" || event.key === "k") stepFinding(event.key === "j" ? 1 : -1);
  else if (list && event.key in MOVES) {
    const items = itemsOf(list);
    items[Math.max(0, Math.min(items.length - 1, items.indexOf(event.target) + MOVES[event.key]))].focus();
  } else return;
  event.preventDefault();
}

function buildKeyboard() {
  document.addEventListener("keydown", onKey);
  byId("groups").addEventListener("click", (event) => event.target.closest("summary") && setTabStop("groups", event.target.closest("summary")));
  byId("fold").addEventListener("click", resetTabStops);
  for (const list in LISTS) {
    byId(list).addEventListener("focusin", ({ target }) => target.matches(LISTS[list]) && setTabStop(list, target));
    byId(list).addEventListener("click", ({ target }) => (opener = target.closest(LISTS[list])), { capture: true });
  }
}
