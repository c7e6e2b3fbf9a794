"""Runs whose pairs are written by hand, published by the job's own store, without Spark."""

from typing import NamedTuple

import pyarrow as pa

from mwtsyn_spark import export, report, train
from mwtsyn_spark.config import load
from mwtsyn_spark.io.locations import several
from mwtsyn_spark.spark.progress import Progress
from mwtsyn_spark.stages.thesaurus_stages import build_thesaurus, take_decisions
from mwtsyn_spark.store import schemas
from mwtsyn_spark.store.runs import Run
from mwtsyn_spark.store.tables import Store
from mwtsyn_spark.text.normaliser import normalise
from mwtsyn_spark.thesaurus.decision_files import read_decision_files
from mwtsyn_spark.thesaurus.decisions import stored
from mwtsyn_spark.thesaurus.updates import check_statuses


class Pair(NamedTuple):
    """A term's spellings are parted by "|", the commonest first."""

    query: str
    candidate: str
    confidence: float | None = 0.9
    relation: str | None = "synonym"
    evidence: str | None = None


WIND = [
    Pair("wind farm|wind farms", "wind park", 0.95, evidence="A wind farm, or wind park, is big."),
    Pair("wind farm|wind farms", "wind plant", 0.5),
    Pair("wind farm|wind farms", "offshore wind farm", 0.1, "narrower"),
    Pair("rotor blade", "rotor vane", 0.85),
    Pair("rotor blade", "rotor hub", 0.05, "related"),
    Pair("vertical axis turbine", "VAWT", 0.9, "acronym"),
    Pair("noise level", "sound level", 0.7),
]

HOSTILE = [
    "</script><script>document.title='run'</script>",
    '<img src=x onerror="document.title=1">',
    "=SUM(A1)",
    "ratio;=SUM(A2)",
    "@cmd",
    "gain => loss",
    "1,25-dihydroxyvitamin D",
    "#hash tag",
    "back\\slash \\",
    'say "no" & ]]> go',
    "<r><t>rich</t></r>",
    "bell\x07 and\nnew\x00line\u2028here",
]


def publish(output, pairs=WIND, *, decisions=None, meanwhile=None, **options):
    """`meanwhile` is called between the last table and the publishing, as another run would be."""
    lang, method = options.get("lang", "en"), options.get("method", "fusion")
    config = load(None, {"lang": lang, "ranking.methods": method}, options.get("settings", {}))
    store = Store(output, None, Progress())
    store.begin("latest")
    given = read_decision_files(several(decisions), lang)
    latest = store.published("latest")
    check_statuses(stored(store.root, latest), given, lang, None)
    made = _tables(pairs, lang, method, options.get("sentence"), options.get("source"))
    kept = {
        name: store.table(name, (pairs, options), lambda _, rows=rows: rows)
        for name, rows in made.items()
    }
    settings = config.model_dump(mode="json")
    ranked = Run(store.root, {"settings": settings, "tables": {n: t.path for n, t in kept.items()}})
    thesaurus, facts = build_thesaurus(store, ranked, take_decisions(store, ranked, given), latest)
    if meanwhile:
        meanwhile()
    counts = dict.fromkeys(("files", "sentences", "words", "multiword_terms", "frequency_floor"), 3)
    counts |= {
        "terms": len(made["terms"]),
        "queries": {"answered": len(made["queries"])},
        "dropped": {"empty": 2},
    }
    counts["bytes"] = options.get("size", 1000)
    manifest = {
        "settings": settings,
        "inputs": {"paths": ["corpus"], **options.get("lists", {})},
        "counts": counts,
        "thesaurus": facts,
        "timings": store.progress.seconds | {"total": 1},
    }
    run = store.publish("latest", kept | thesaurus, manifest)
    store.close()
    return run


def read_decisions(file, lang):
    return read_decision_files([file], lang)[0].decisions


def write_decisions(file, *rows):
    lines = ["term,candidate,decision", *rows]
    file.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return file


def concepts(run):
    """Each concept's terms by its id, the preferred one first."""
    found = {}
    for row in run.read("concepts").to_pylist():
        assert row["preferred"] == (row["concept_id"] not in found)
        found.setdefault(row["concept_id"], []).append(row["term"])
    return found


def _tables(pairs, lang, method, sentence, source):
    source = source or "https://example.org/page"
    terms, candidates, ranks = {}, [], {}

    def term(spellings):
        forms = spellings.split("|")
        example = {"sentence": sentence or f"We saw the {forms[0]} there.", "form": forms[0]}
        row = {
            "term_id": normalise(forms[0], lang).id,
            "term": forms[0],
            "frequency": max(3, 30 - len(terms)),  # so the first named is the commonest
            "forms": [{"form": form, "count": 3} for form in forms],
            "examples": [example | {"source": source}],
        }
        return terms.setdefault(row["term_id"], row)

    for pair in pairs:
        query, candidate = term(pair.query), term(pair.candidate)
        rank = ranks[query["term_id"]] = ranks.get(query["term_id"], 0) + 1
        row = {"method": method, "lang": lang, "rank": rank, "score": 1 / rank}
        row |= {"query": query["term"], "query_id": query["term_id"]}
        row |= {"candidate": candidate["term"], "candidate_id": candidate["term_id"]}
        if method == "fusion":
            row |= {"relation": pair.relation, "confidence": pair.confidence}
            row |= {"reasons": ["similar contexts", sentence or "same head"]}
            row |= {"evidence_sentence": pair.evidence, "evidence_source": pair.evidence and source}
        candidates.append(row)
    queries = [
        {"query": terms[key]["term"], "query_id": key, "status": "answered"} for key in ranks
    ]
    return {
        "terms": pa.Table.from_pylist(list(terms.values()), schemas.TERMS),
        "term_counts": pa.Table.from_pylist(list(terms.values()), schemas.TERM_COUNTS),
        "queries": pa.Table.from_pylist(queries, schemas.QUERIES),
        "candidates": pa.Table.from_pylist(candidates, schemas.CANDIDATES),
    }


def writers(out, file):
    """Each command that takes --to, ready to write this file."""
    return (
        lambda: export(out, "solr", file),
        lambda: report(out, file),
        lambda: train("absent.toml", out, file),
    )
