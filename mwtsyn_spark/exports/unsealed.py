"""Recognising the files of release 0.1.0, which have no checksum, by their exact form."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from itertools import combinations

import pyarrow.compute as pc
from lxml import etree
from rdflib import Graph

from mwtsyn_spark.store.runs import DamagedTable, Run, kept_runs
from mwtsyn_spark.store.schemas import SAME_THING
from mwtsyn_spark.thesaurus.concept_ids import Register
from mwtsyn_spark.thesaurus.decisions import pair, stored
from mwtsyn_spark.thesaurus.wording import resolve

_SOLR = "# Written by mwtsyn. Use with synonym_graph, at search time.\n"
_TITLE = "Synonyms found by mwtsyn"
_SHEET = "\ufeffterm,candidate,decision,status,relation,confidence,rank,score,"


def is_as_released(data: bytes, run: Run | None) -> bool:
    """An editor seldom saves a file byte for byte as our writers do."""
    try:
        return _is_workbook(data) if data.startswith(b"PK") else _is_text(data.decode(), run)
    except Exception:  # each parser has errors of its own, and each means "not ours"
        return False


def _is_workbook(data: bytes) -> bool:
    with zipfile.ZipFile(io.BytesIO(data)) as book:
        # Written in 1980, with its strings inline, as no spreadsheet program saves it.
        sheet = book.getinfo("xl/worksheets/sheet1.xml")
        is_ours = b"<is><t>candidate_example</t></is>" in book.open(sheet).read(1 << 14)
        return is_ours and sheet.date_time[0] == 1980


def _is_text(text: str, run: Run | None) -> bool:
    if text.startswith(_SOLR):
        rules = text.removeprefix(_SOLR).split("\n")
        is_plain = all(
            ", " in rule and not re.search(r"^#|(?<!\\)=>|\r", rule) for rule in rules[:-1]
        )
        return is_plain and not rules[-1] and not _has_added(rules[:-1], run)
    if text.startswith('{\n "synonyms_set"'):
        entries = json.loads(text)["synonyms_set"]
        return (
            json.dumps({"synonyms_set": entries}, ensure_ascii=False, indent=1) == text
            and all(re.fullmatch("c[0-9a-f]{12}", entry["id"]) for entry in entries)
            and not _has_added([entry["synonyms"] for entry in entries], run)
        )
    if text.startswith('{\n "format": 1,\n "trained_on"'):
        return json.dumps(json.loads(text), indent=1) == text
    if text.startswith(_SHEET):
        rows = list(csv.reader(io.StringIO(text, newline="")))
        csv.writer(again := io.StringIO()).writerows(rows)
        return again.getvalue() == text and {len(row) for row in rows} == {len(rows[0])}
    if text.startswith("@prefix skos:") and _TITLE in text:
        return Graph().parse(data=text, format="turtle").serialize(format="turtle") == text
    if text.startswith("<?xml") and f"<p>{_TITLE}</p>" in text:
        parser = etree.XMLParser(remove_blank_text=True, remove_comments=True)
        root = etree.fromstring(text.encode(), parser)
        return text.endswith(etree.tostring(root, encoding="unicode", pretty_print=True))
    is_report = text.startswith("<!doctype html>") and "<title>mwtsyn report</title>" in text[:999]
    return is_report and text.endswith("</script>\n</body>\n</html>\n")


def _has_added(rules: list[str], run: Run | None) -> bool:
    """A rule typed in looks like any other, but no run is known to pair its terms.

    If that goes for most of the rules, they are another output's, and nothing can be told.
    """
    if not run:
        return False
    entries = [re.findall(r"(?:\\.|[^,\\])+", rule) for rule in rules]
    groups = [[re.sub(r"\\(.)", r"\1", entry.strip()) for entry in some] for some in entries]
    decided = [[d.term, d.candidate] for d in stored(run.output, run)]
    ids = resolve(run, {text for some in groups + decided for text in some})
    known = {pair(ids[one], ids[other]) for one, other in decided}
    for _, members in Register(run.output, run).history:  # which outlives the runs
        known.update(pair(one, other) for (one, _), (other, _) in combinations(members, 2))
    for kept in kept_runs(run.output):
        known.update(_pairs(kept))
    strange = sum(
        any(ids[text] != ids[first] and pair(ids[text], ids[first]) not in known for text in rest)
        for first, *rest in groups
    )
    return 0 < strange <= len(groups) / 2


def _pairs(run: Run) -> Iterable[tuple[int, int]]:
    with suppress(DamagedTable, KeyError):
        same = pc.field("relation").isin(SAME_THING)
        rows = run.read("candidates", ["query_id", "candidate_id"], same)
        return map(pair, *rows.to_pydict().values())
    return ()
