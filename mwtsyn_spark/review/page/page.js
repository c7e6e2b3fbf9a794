// The report's data, and the one way that text enters the page. The scripts run as one module.

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** `h("p.note", {title}, "text")`. Strings become text nodes, never markup. */
function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  element.append(...children.flat().filter(Boolean));
  return element;
}

const blocks = new Map();

function block(name) {
  if (!blocks.has(name)) {
    const binary = atob(byId(name).textContent);
    const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
    const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    blocks.set(name, new Response(text).json());
  }
  return blocks.get(name);
}

const index = await block("index");
const { terms, pairs } = index;
const hasConfidence = index.relations.length > 0;
const confident = new Set(pairs.confident);
const fresh = new Set(pairs.new);

async function details(kind, at) {
  return (await block(`${kind}-${Math.floor(at / index.shard)}`))[at % index.shard];
}

const relationOf = (pair) => index.relations[pairs.relation[pair]];
