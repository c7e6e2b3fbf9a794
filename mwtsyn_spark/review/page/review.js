// The Review tab: the list of terms, the cursor, and the keys.

const ROW_HEIGHT = 54;
const scroller = byId("scroller");

// Filters apply when they change, so a pair does not vanish from under the cursor once decided.
let entries = [];
let cursor = { entry: 0, pair: 0 };
let drawings = 0;
// Deciding moves on, so U at once must go back: on the next pair it would withdraw a decision.
let justDecided = null;

function applyFilters(wantedTerm) {
  entries = filtered();
  const total = entries.reduce((sum, { shown }) => sum + shown.length, 0);
  byId("found").textContent = `${count(entries.length, "term")}, ${count(total, "pair")}`;
  byId("terms").style.height = `${entries.length * ROW_HEIGHT}px`;
  moveTo(Math.max(0, entries.findIndex(({ term }) => terms.key[term] === wantedTerm)), 0);
}

/** Only the rows in view exist. */
function drawTerms() {
  const first = Math.max(0, Math.floor(scroller.scrollTop / ROW_HEIGHT) - 4);
  const last = first + Math.ceil(scroller.clientHeight / ROW_HEIGHT) + 8;
  const rows = entries.slice(first, last).map(({ term, shown }, offset) => {
    const at = first + offset;
    const verdicts = new Set(shown.map((pair) => verdictOf(term, pair)));
    const dots = ["accepted", "rejected"].map((v) => verdicts.has(v) && h(`i.${v}`, { title: v }));
    const properties = {
      role: "option",
      ariaSelected: at === cursor.entry,
      style: `top: ${at * ROW_HEIGHT}px; height: ${ROW_HEIGHT}px`,
      onclick: () => moveTo(at, 0),
    };
    return h(
      "div",
      properties,
      h("b", {}, terms.text[term]),
      h("span.dots", {}, dots),
      h("span", {}, terms.text[pairs.candidate[shown[0]]]),
      h("span", {}, percentOf(shown[0])),
    );
  });
  byId("terms").replaceChildren(...rows);
}

async function drawEntry() {
  const drawing = ++drawings;
  const [at, entry] = [cursor.entry, entries[cursor.entry]];
  if (!entry) return byId("entry").replaceChildren(nothingFound());
  const rows = entry.shown.map((pair, place) =>
    pairRow(entry.term, pair, {
      place,
      open: place === cursor.pair,
      onOpen: () => moveTo(at, place),
      onDecide: (decision) => record(entry.term, pair, decision),
    }),
  );
  const [title, ...items] = await Promise.all([heading(entry), ...rows]);
  if (drawing !== drawings) return;
  byId("entry").replaceChildren(title, h("ol", {}, items));
  if (cursor.pair === 0) byId("entry").scrollTop = 0;
  else items[cursor.pair].scrollIntoView({ block: "nearest" });
}

function nothingFound() {
  const text = fold(form.search.value);
  const asked = index.unanswered.find(({ query }) => fold(query) === text);
  const why = asked
    ? `“${asked.query}” has no candidates: ${asked.status}.`
    : "Widen the filters. For a term that was not queried, ask mwtsyn lookup.";
  return h("div.heading", {}, h("h2", {}, "Nothing to show"), h("p", {}, why));
}

function moveTo(entry, pair) {
  cursor = { entry, pair };
  justDecided = null;
  const top = entry * ROW_HEIGHT;
  const lowest = top + ROW_HEIGHT - scroller.clientHeight;
  scroller.scrollTop = Math.min(top, Math.max(lowest, scroller.scrollTop));
  draw();
}

function draw() {
  drawTerms();
  drawEntry();
  showTally();
}

function stepTerm(step) {
  if (entries[cursor.entry + step]) moveTo(cursor.entry + step, 0);
}

function stepPair(step) {
  const { entry, pair } = cursor;
  const next = entries[entry + step];
  if (entries[entry]?.shown[pair + step] !== undefined) moveTo(entry, pair + step);
  else if (next) moveTo(entry + step, step > 0 ? 0 : next.shown.length - 1);
}

function record(term, pair, decision) {
  decide(term, pair, decision);
  draw();
}

function decideHere(decision) {
  const slip = decision === "undecided" && justDecided;
  if (slip) moveTo(slip.entry, slip.pair);
  const [here, entry] = [cursor, entries[cursor.entry]];
  if (!entry || (slip && !slip.changed)) return;
  const changed = verdictOf(entry.term, entry.shown[here.pair]) !== decision;
  record(entry.term, entry.shown[here.pair], decision);
  if (decision === "undecided") return;
  stepPair(1);
  justDecided = { ...here, changed };
}

const MOVES = {
  arrowdown: () => stepPair(1),
  j: () => stepPair(1),
  arrowup: () => stepPair(-1),
  k: () => stepPair(-1),
  arrowright: () => stepTerm(1),
  l: () => stepTerm(1),
  arrowleft: () => stepTerm(-1),
  h: () => stepTerm(-1),
};
const ACTIONS = {
  a: () => decideHere("accepted"),
  r: () => decideHere("rejected"),
  u: () => decideHere("undecided"),
  d: () => byId("download").click(),
  "/": () => (form.search.focus(), form.search.select()),
};

function onKey(event) {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || byId("review").hidden) return;
  let action = MOVES[key] ?? ACTIONS[key];
  if (event.target === form.search) {
    const leaves = ["enter", "escape", "arrowdown"].includes(key) && !event.isComposing;
    action = leaves && (() => byId("entry").focus());
  } else if (event.target.tagName === "SELECT" && key.startsWith("arrow")) {
    action = null;
  }
  if (!action) return;
  event.preventDefault();
  // A key held down must not decide on pairs that nobody has read.
  if (!(event.repeat && key in ACTIONS)) action();
}

function showTab(name) {
  for (const tab of ["review", "overview"]) {
    byId(tab).hidden = tab !== name;
    byId(`show-${tab}`).ariaPressed = tab === name;
  }
  if (name === "overview") showOverview();
  else drawTerms();
}

/** The filters and the term in view survive a reload. */
function savePlace() {
  const term = terms.key[entries[cursor.entry]?.term];
  history.replaceState({ term, filters: Object.fromEntries(new FormData(form)) }, "");
}

function restorePlace() {
  const { term, filters } = history.state ?? { filters: {} };
  for (const [name, value] of Object.entries(filters)) {
    form[name][form[name].type === "checkbox" ? "checked" : "value"] = value;
  }
  applyFilters(term);
}

document.title = `${index.name} · mwtsyn`;
byId("name").textContent = index.name;
byId("download").onclick = download;
byId("show-review").onclick = () => showTab("review");
byId("show-overview").onclick = () => showTab("overview");
form.oninput = () => applyFilters();
form.onsubmit = (event) => event.preventDefault();
form.onchange = ({ target }) => target.matches(":hover:not([type=search])") && byId("entry").focus();
scroller.onscroll = drawTerms;
addEventListener("resize", drawTerms);
addEventListener("keydown", onKey);
addEventListener("beforeunload", savePlace);
addEventListener("storage", () => (loadDecisions(), draw()));
setUpFilters();
loadDecisions();
restorePlace();
