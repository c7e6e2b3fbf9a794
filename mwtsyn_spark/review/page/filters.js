// Which terms are listed, with which of their pairs.

const form = byId("filters");
const fold = (text) =>
  text
    .toLowerCase()
    .replaceAll("œ", "oe")
    .normalize("NFKD")
    .replace(/[^\p{L}\p{N}]/gu, "");

let pairCount = 0;
const lists = index.lists.map(([term, size, spellings]) => {
  const all = Array.from({ length: size }, () => pairCount++);
  return { term, all, spellings };
});

let foldedTerms;

function setUpFilters() {
  const steps = new Set([95, 90, Math.ceil(index.minConfidence * 100 - 1e-9), 80, 60, 40, 20]);
  for (const value of [...steps].sort((a, b) => b - a)) {
    form.percent.append(h("option", { value }, `${value}% or more`));
  }
  form.relation.hidden = form.percent.hidden = !hasConfidence;
  byId("only-new").hidden = pairs.new === null;
}

/** `{term, shown}` for each term that has a pair to show. */
function filtered() {
  const relations = form.relation.value.split(" ");
  const [percent, verdict] = [Number(form.percent.value), form.decision.value];
  const touched = new Set(verdict && [...decisions.keys()].flatMap((key) => key.split(" ")));
  const verdictOn = (term, pair) =>
    touched.has(terms.key[term]) ? verdictOf(term, pair) : "undecided";
  const tests = [
    relations[0] && ((pair) => relations.includes(relationOf(pair))),
    percent && ((pair) => pairs.percent[pair] >= percent),
    form.fresh.checked && ((pair) => fresh.has(pair)),
    verdict && ((pair, term) => verdictOn(term, pair) === verdict),
  ].filter(Boolean);
  const entries = searched(fold(form.search.value)).map(({ term, all, match }) => {
    const passes = (pair) => tests.every((test) => test(pair, term));
    return { term, match, shown: tests.length ? all.filter(passes) : all };
  });
  const { compare } = new Intl.Collator(index.lang);
  const orders = {
    frequency: (a, b) => terms.frequency[b.term] - terms.frequency[a.term],
    text: (a, b) => compare(terms.text[a.term], terms.text[b.term]),
  };
  const order = orders[form.order.value] ?? (() => 0);
  return entries.filter((e) => e.shown.length).sort((a, b) => a.match - b.match || order(a, b));
}

/** `match` is 0 for the term itself, 1 for one that holds the text, 2 if only a candidate does. */
function searched(text) {
  if (!text) return lists.map(({ term, all }) => ({ term, all, match: 0 }));
  foldedTerms ??= terms.text.map(fold);
  const holds = foldedTerms.map((term) => term.includes(text));
  return lists.flatMap((list) => {
    const { term, all } = list;
    list.folded ??= list.spellings.map(fold);
    if (list.folded.some((spelling) => spelling.includes(text))) {
      return { term, all, match: list.folded.includes(text) ? 0 : 1 };
    }
    const some = all.filter((pair) => holds[pairs.candidate[pair]]);
    return some.length ? { term, all: some, match: 2 } : [];
  });
}
