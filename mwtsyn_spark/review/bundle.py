"""One HTML file on which to review a run, with nothing outside it.

The page starts from an index of terms and pairs. Sentences and reasons are in compressed shards
that it opens as they are needed. All of it is base64, so no corpus text is ever parsed as HTML.
"""

import base64
import gzip
import hashlib
import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from string import Template
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mwtsyn_spark.exports.suggestions import suggestions
from mwtsyn_spark.io import seals
from mwtsyn_spark.io.masking import public
from mwtsyn_spark.review.overview import new_pairs, overview
from mwtsyn_spark.store.runs import Run
from mwtsyn_spark.thesaurus.decisions import FORMAT_VERSION, pair
from mwtsyn_spark.thesaurus.printing import percent, printable, short_source
from mwtsyn_spark.thesaurus.synonyms import Thesaurus
from mwtsyn_spark.thesaurus.wording import Term, read_terms

_SCRIPTS = ("page.js", "decisions.js", "filters.js", "pairs.js", "overview.js", "review.js")
_SHARD = 1024


def bundle(thesaurus: Thesaurus, method: str) -> tuple[bytes, dict[str, int]]:
    """The page, and how many terms and pairs it shows."""
    rows = suggestions(thesaurus, method)
    typed = _names(rows, "query")
    terms = read_terms(thesaurus.run, typed | _names(rows, "candidate"))
    blocks = {"index": _index(thesaurus, method, rows, terms, typed)}
    blocks |= _shards("term", [_term_details(term) for term in terms.values()])
    blocks |= _shards("pair", _pair_details(rows))
    return _page(blocks), {"terms": len(typed), "pairs": len(rows)}


def _names(rows: pa.Table, side: str) -> dict[int, str]:
    return dict(zip(rows[f"{side}_id"].to_pylist(), rows[side].to_pylist(), strict=True))


def _index(
    thesaurus: Thesaurus, method: str, rows: pa.Table, terms: dict[int, Term], typed: dict[int, str]
) -> dict[str, Any]:
    run, ids = thesaurus.run, pa.array(list(terms), pa.int64())
    place = {key: at for at, key in enumerate(terms)}
    relations = pc.dictionary_encode(rows["relation"].combine_chunks())
    new = new_pairs(thesaurus, method)
    pairs = list(map(pair, rows["query_id"].to_pylist(), rows["candidate_id"].to_pylist()))
    unanswered = run.read("queries", ["query", "status"], pc.field("status") != "answered")
    return {
        "formatVersion": FORMAT_VERSION,
        "shard": _SHARD,
        "name": public(run.output).rpartition("/")[2],
        "store": _browser_key(run),
        "lang": run.lang,
        "method": method,
        "minConfidence": thesaurus.min_confidence,
        "terms": {
            "key": list(map(_key, terms)),
            "text": [printable(term.text) for term in terms.values()],
            "frequency": [term.frequency for term in terms.values()],
        },
        # Per term with candidates: its place, how many pairs are its own, how it may be typed.
        "lists": [
            [place[key], size, [typed[key], *terms[key].spellings]]
            for key, size in Counter(rows["query_id"].to_pylist()).items()
        ],
        "relations": relations.dictionary.to_pylist(),
        "pairs": {
            "candidate": pc.index_in(rows["candidate_id"], ids).to_pylist(),
            "rank": rows["rank"].to_pylist(),
            "relation": relations.indices.to_pylist(),
            "percent": [sure and percent(sure) for sure in rows["confidence"].to_pylist()],
            "confident": [at for at, key in enumerate(pairs) if key in thesaurus.confident],
            "new": None if new is None else [at for at, key in enumerate(pairs) if key in new],
        },
        "decisions": [
            {
                "keys": list(map(_key, key)),
                "term": decision.term,
                "candidate": decision.candidate,
                "decision": decision.decision,
                "decided": decision.decided.isoformat(),
            }
            for key, decision in thesaurus.decisions.items()
        ],
        "unanswered": unanswered.to_pylist(),
        "overview": overview(run),
    }


def _browser_key(run: Run) -> str:
    """One project's reports share the decisions that the browser keeps, and no other's do."""
    project = f"{run.lang} {run.output}{run.manifest.get('project', '')}"
    return hashlib.sha256(project.encode()).hexdigest()[:12]


def _key(term_id: int) -> str:
    """JavaScript has no 64-bit numbers."""
    return base64.b64encode(term_id.to_bytes(8, signed=True)).decode().rstrip("=")


def _term_details(term: Term) -> list[Any]:
    examples = [
        [printable(example["sentence"]), short_source(example["source"]), example["form"]]
        for example in term.examples
    ]
    return [term.spellings, examples]


def _pair_details(rows: pa.Table) -> list[Any]:
    names = ("score", "reasons", "evidence_sentence", "evidence_source")
    return [
        [score and round(score, 3), why, text and printable(text), source and short_source(source)]
        for score, why, text, source in zip(*rows.select(names).to_pydict().values(), strict=True)
    ]


def _shards(name: str, items: list[Any]) -> dict[str, Any]:
    return {
        f"{name}-{at // _SHARD}": items[at : at + _SHARD] for at in range(0, len(items), _SHARD)
    }


def _page(blocks: dict[str, Any]) -> bytes:
    def read(name: str) -> str:
        return files(__package__).joinpath("page", name).read_text("utf-8")

    script = "\n".join(map(read, _SCRIPTS))
    with ThreadPoolExecutor() as threads:  # zlib lets the others run
        data = "\n".join(
            f'<script type="application/gzip" id="{name}">{packed}</script>'
            for name, packed in zip(blocks, threads.map(_pack, blocks.values()), strict=True)
        )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = Template(read("report.html"))
    parts = {"style": read("report.css"), "script": script, "digest": digest, "data": data}
    return page.substitute(parts, seal=seals.PLACE).encode()


def _pack(block: Any) -> str:
    text = json.dumps(block, ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()
