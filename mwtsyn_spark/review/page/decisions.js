// Decisions: those that the run stores, and those made in this browser. The newer one stands.

const PREFIX = `mwtsyn ${index.formatVersion} ${index.store} `;
const pairKey = (one, other) => (one < other ? `${one} ${other}` : `${other} ${one}`);
const keyOf = (term, pair) => pairKey(terms.key[term], terms.key[pairs.candidate[pair]]);

const storedDecisions = new Map(index.decisions.map((d) => [pairKey(...d.keys), d]));
const decisions = new Map(storedDecisions);

const verdictOf = (term, pair) => decisions.get(keyOf(term, pair))?.decision ?? "undecided";

// A decision made here is a `draft` until it is downloaded, and keeps the one that it `replaced`.
// Taking a draft back leaves no trace: as a withdrawal, it would undo a colleague's decision.

function loadDecisions() {
  try {
    const names = Object.keys(localStorage).filter((name) => name.startsWith(PREFIX));
    decisions.clear();
    for (const [key, stored] of storedDecisions) decisions.set(key, stored);
    for (const name of names) {
      const key = name.slice(PREFIX.length);
      const newest = newer(decisions.get(key), JSON.parse(localStorage.getItem(name)));
      decisions.set(key, newest);
    }
  } catch {
    warnUnsaved();
  }
}

function newer(known, local) {
  return !known || (local && Date.parse(local.decided) > Date.parse(known.decided)) ? local : known;
}

function decide(term, pair, decision) {
  if (verdictOf(term, pair) === decision) return;
  const key = keyOf(term, pair);
  const shown = decisions.get(key);
  const before = shown?.draft ? newer(storedDecisions.get(key), shown.replaced) : shown;
  if (shown?.draft && [before?.decision, "undecided"].includes(decision)) return keep(key, before);
  // Later than what it replaces, even if this computer's clock is slow.
  const time = Math.max(Date.now(), Date.parse(shown?.decided) + 1 || 0);
  keep(key, {
    term: terms.text[term],
    candidate: terms.text[pairs.candidate[pair]],
    decision,
    decided: new Date(time).toISOString(),
    draft: true,
    replaced: before,
  });
}

function keep(key, decision) {
  if (decision) decisions.set(key, decision);
  else decisions.delete(key);
  try {
    // One item a pair, so that two open tabs do not overwrite each other.
    if (decision === storedDecisions.get(key)) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(decision));
  } catch {
    warnUnsaved();
  }
}

function warnUnsaved() {
  byId("warning").textContent =
    "This browser is not keeping your decisions. Download them before you leave the page.";
  byId("warning").hidden = false;
  addEventListener("beforeunload", (event) => event.preventDefault());
}

function showTally() {
  const tally = { accepted: 0, rejected: 0, undecided: 0, pending: 0 };
  for (const [key, { decision }] of decisions) {
    tally[decision]++;
    tally.pending += decision !== (storedDecisions.get(key)?.decision ?? "undecided");
  }
  byId("tally").replaceChildren(
    h("span.accepted", {}, `${number(tally.accepted)} accepted`),
    h("span.rejected", {}, `${number(tally.rejected)} rejected`),
    tally.pending ? h("span", {}, `${number(tally.pending)} not yet in a run`) : "",
  );
  byId("download").disabled = decisions.size === 0;
}

function download() {
  // The apostrophe keeps a spreadsheet from running the cell. mwtsyn takes it off again.
  const cell = (text) => `"${text.replace(/(^|;)(?="*[=+\-@])/g, "$1'").replaceAll('"', '""')}"`;
  const rows = [...decisions.values()].map((d) =>
    [cell(d.term), cell(d.candidate), d.decision, d.decided, index.formatVersion].join(),
  );
  const lines = ["\ufeffterm,candidate,decision,decided,format_version", ...rows, ""];
  const href = URL.createObjectURL(new Blob([lines.join("\r\n")], { type: "text/csv" }));
  h("a", { href, download: "decisions.csv" }).click();
  for (const [key, { draft, replaced, ...sent }] of decisions) if (draft) keep(key, sent);
}
