// One term's candidates, and the evidence for one of them.

const percentOf = (pair) => (pairs.percent[pair] === null ? "" : `${pairs.percent[pair]}%`);

function occurrences(term) {
  const frequency = terms.frequency[term];
  return frequency ? count(frequency, "occurrence") : "rare or absent in the corpus";
}

async function heading({ term }) {
  const [spellings] = await details("term", term);
  const notes = [occurrences(term)];
  if (spellings.length > 1) notes.push(`also written ${spellings.slice(1).join(", ")}`);
  const own = lists.find((list) => list.term === term).all;
  if (!hasConfidence) {
    notes.push(`${index.method} gives no confidence: only pairs that you accept are exported`);
  } else if (!own.some((pair) => confident.has(pair))) {
    notes.push("no confident synonym");
  }
  return h("div.heading", {}, h("h2", {}, terms.text[term]), h("p", {}, notes.join(" · ")));
}

async function pairRow(term, pair, { place, open, onOpen, onDecide }) {
  const [score, reasons] = await details("pair", pair);
  const verdict = verdictOf(term, pair);
  const text = terms.text[pairs.candidate[pair]];
  const button = (decision, label) => {
    const onclick = (event) => {
      event.stopPropagation();
      onDecide(verdict === decision ? "undecided" : decision);
    };
    const properties = { onclick, ariaPressed: verdict === decision, tabIndex: open ? 0 : -1 };
    return h(`button.${decision}`, properties, label);
  };
  const relation = relationOf(pair);
  const bar = h("i", { style: `width: ${percentOf(pair)}` });
  const sure = confident.has(pair) && { title: "Confident, in either term's list" };
  const line = h(
    "div.line",
    { onclick: onOpen },
    h("span.rank", {}, String(place + 1)),
    h("span.candidate", {}, h("b", {}, text), fresh.has(pair) && h("span.new", {}, "new")),
    h("span", {}, relation && h(`span.relation.${relation}`, {}, relation)),
    percentOf(pair)
      ? h(`span.confidence${sure ? ".sure" : ""}`, sure, h("span", {}, bar), percentOf(pair))
      : h("span.confidence", { title: "Score" }, score?.toFixed(3)),
    h("span.reasons", {}, reasons?.[0]),
    h("span.buttons", {}, button("accepted", "Accept"), button("rejected", "Reject")),
  );
  const properties = { ariaCurrent: open, ariaLabel: `${text}, ${verdict}` };
  return h(`li.${verdict}`, properties, line, open && (await evidence(term, pair)));
}

async function evidence(term, pair) {
  const [, reasons, sentence, source] = await details("pair", pair);
  const sides = [term, pairs.candidate[pair]];
  const described = await Promise.all(sides.map((side) => details("term", side)));
  const spellings = described.map(([usual, examples]) => [...usual, ...examples.map((e) => e[2])]);
  const columns = sides.map((side, at) => {
    const marks = spellings.map((some, other) => (other === at ? some : []));
    return h(
      "div",
      {},
      h("h3", {}, terms.text[side], h("small", {}, occurrences(side))),
      described[at][1].map(([text, from]) => quote(text, from, marks)),
    );
  });
  const chips = (reasons ?? []).map((reason) => h("span", {}, reason));
  return h(
    "div.evidence",
    {},
    chips.length > 0 && h("p.why", {}, chips),
    sentence && h("div.both", {}, h("h3", {}, "Evidence"), quote(sentence, source, spellings)),
    columns,
  );
}

function quote(sentence, source, spellings) {
  const isWeb = /^https?:\/\//i.test(source);
  const link = { href: source, target: "_blank", rel: "noopener noreferrer" };
  const from = h("cite", {}, isWeb ? h("a", link, source) : source);
  return h("blockquote", { lang: index.lang }, marked(sentence, spellings), source && from);
}

/** The sentence, with the spellings of the term and of the candidate each in their colour. */
function marked(sentence, [ofTerm, ofCandidate]) {
  const escape = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const longestFirst = [...ofTerm, ...ofCandidate].sort((a, b) => b.length - a.length);
  const words = longestFirst.map(escape).join("|");
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])(${words})(?![\\p{L}\\p{N}])`, "giu");
  const isTerm = (text) => ofTerm.some((spelling) => fold(spelling) === fold(text));
  return sentence
    .split(pattern)
    .map((text, at) => (at % 2 ? h(isTerm(text) ? "mark.one" : "mark.other", {}, text) : text));
}
