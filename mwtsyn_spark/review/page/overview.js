// The Run tab.

const SHOWN_ROWS = 200;

/** The first `labels` columns are text, and the others figures. */
function tableCard(title, header, rows, labels = 1) {
  const line = (tag, cells) =>
    h("tr", {}, cells.map((cell, at) => h(at < labels ? tag : `${tag}.figure`, {}, cell)));
  const body = rows.slice(0, SHOWN_ROWS).map((row) => line("td", row));
  const more = rows.length > SHOWN_ROWS && `The first ${SHOWN_ROWS} of ${number(rows.length)}.`;
  const table = h("div.rows", {}, h("table", {}, line("th", header), body));
  return rows.length > 0 && h("section", {}, h("h2", {}, title), table, more && h("p", {}, more));
}

function metricsCard(metrics) {
  const fixed = (value) => value?.toFixed(1) ?? "";
  const rows = metrics.map((m) => [
    m.note ? `${m.method}. ${m.note}` : m.method,
    m.protocol,
    `${fixed(m.map)} (${fixed(m.map_low)}–${fixed(m.map_high)})`,
    ...[m.p_at_1, m.recall_at_10, m.recall_at_100].map(fixed),
    number(m.queries),
  ]);
  const header = ["Method", "Protocol", "MAP", "P@1", "Recall@10", "Recall@100", "Queries"];
  return tableCard("Against the reference list (%)", header, rows, 2);
}

function newsCard() {
  if (pairs.new === null) return null;
  const rows = lists
    .flatMap(({ term, all }) => all.filter((pair) => fresh.has(pair)).map((pair) => [term, pair]))
    .sort(([, a], [, b]) => pairs.percent[b] - pairs.percent[a] || pairs.rank[a] - pairs.rank[b])
    .map(([term, pair]) => [terms.text[term], terms.text[pairs.candidate[pair]], percentOf(pair)]);
  const title = "New since the last run";
  const nothing = h("section", {}, h("h2", {}, title), h("p", {}, "No new pair."));
  return tableCard(title, ["Term", "Candidate", hasConfidence && "Confidence"], rows, 2) || nothing;
}

function showOverview() {
  const run = index.overview;
  const tally = (counts) => Object.entries(counts).map(([name, value]) => [name, number(value)]);
  const about = [
    `Finished ${new Date(run.finished).toLocaleString()} in ${number(Math.ceil(run.seconds))} s`,
    `method ${index.method}`,
    `language ${index.lang}`,
    `frequency floor ${run.floor}`,
  ];
  const figures = tally(run.figures).map(([name, value]) => h("p", {}, h("b", {}, value), name));
  const unanswered = index.unanswered.map(({ query, status }) => [query, status]);
  const plot = run.plot && h("img", { src: run.plot, alt: "MAP over the grid of settings" });
  const cards = [
    h("div.heading", {}, h("h2", {}, `Run ${run.run}`), h("p", {}, about.join(" · "))),
    h("div.figures", {}, figures),
    metricsCard(run.metrics),
    newsCard(),
    tableCard("Queries", ["Status", "Queries"], tally(run.queries)),
    tableCard("Dropped from the corpus", ["Reason", "Count"], tally(run.dropped)),
    tableCard("Queries without candidates", ["Query", "Why"], unanswered, 2),
    plot && h("section", {}, h("h2", {}, "Grid"), plot),
  ];
  byId("overview").replaceChildren(h("div", {}, cards));
}
