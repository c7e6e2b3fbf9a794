"""The programs that exports are written for, and each export read back."""

import csv
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import openpyxl
import pytest
from lxml import etree
from rdflib import RDF, SKOS, Graph

TESTS = Path(__file__).parent
TBX_SCHEMAS = TESTS.parents[1] / "shared" / "formats"


def tbx_schemas():
    return Path(os.environ.get("MWTSYN_TBX_SCHEMAS") or TBX_SCHEMAS)


def lucene_search(rules, documents):
    """For each document, those that a search for its text finds. Fails if a rule is refused."""
    jars = [
        jar
        for name in ("core", "analyzers-common")
        for jar in Path("/usr/share/java").glob(f"lucene-{name}-8.*.jar")
    ]
    if not jars or not shutil.which("javac"):
        pytest.skip("needs a JDK and Debian's liblucene8-java")
    command = ["java", "-XX:TieredStopAtLevel=1", "-cp", os.pathsep.join(map(str, jars))]
    done = subprocess.run(
        [*command, TESTS / "exports" / "Search.java", rules],
        input="".join(f"{document}\n" for document in documents),
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return {
        document: {documents[int(hit)] for hit in line.split()}
        for document, line in zip(documents, done.stdout.splitlines(), strict=True)
    }


def validate_tbx(*files):
    schemas = tbx_schemas()
    if not schemas.is_dir() or not shutil.which("jing"):
        pytest.skip("needs jing, and LTAC Global's TBX schemas in $MWTSYN_TBX_SCHEMAS")
    command = ["jing", schemas / "TBXcoreStructV03.rng", *files]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    rules = etree.parse(schemas / "TBX-Basic_DCA.sch").iterfind(".//{*}rule")
    # The Schematron is XPath 2. Its assertions on what we write are XPath 1 but for one idiom.
    names = {"tbx": "urn:iso:std:iso:30042:ed-2"}
    trees = list(map(etree.parse, files))
    for rule in rules:
        for test in (check.get("test") for check in rule.iterfind("{*}assert")):
            failing = f"//{rule.get('context')}[not({test.replace('./local-name', 'local-name')})]"
            assert not any(tree.xpath(failing, namespaces=names) for tree in trees), test


def skos_groups(file):
    """Checks the label constraints on the way."""
    graph, groups = Graph().parse(file, format="turtle"), []
    for concept in graph.subjects(RDF.type, SKOS.Concept):
        (preferred,), others, hidden = (
            list(graph.objects(concept, kind))
            for kind in (SKOS.prefLabel, SKOS.altLabel, SKOS.hiddenLabel)
        )
        labels = [preferred, *others, *hidden]
        assert len(set(labels)) == len(labels)
        assert all(label.language for label in labels)
        groups.append(list(map(str, labels)))
    return groups


def sheet_rows(file):
    if file.suffix == ".xlsx":
        header, *rows = openpyxl.load_workbook(file).active.values
        return [dict(zip(header, row, strict=True)) for row in rows]
    with file.open(encoding="utf-8-sig", newline="") as text:
        return list(csv.DictReader(text))


def groups(file):
    """The terms that an export gives as synonyms. The file's suffix names its format."""

    def entries(rule):
        escaped = re.findall(r"(?:\\.|[^,\\])+", rule)
        return [re.sub(r"\\(.)", r"\1", entry).strip() for entry in escaped]

    match file.suffix:
        case ".solr":
            lines = file.read_text("utf-8").splitlines()
            return [entries(line) for line in lines if not line.startswith("#")]
        case ".elasticsearch":
            return [entries(r["synonyms"]) for r in json.loads(file.read_bytes())["synonyms_set"]]
        case ".skos":
            return skos_groups(file)
        case ".tbx":
            found = etree.parse(file).iterfind(".//{*}conceptEntry")
            return [[term.text for term in entry.iterfind(".//{*}term")] for entry in found]
    kept = [row for row in sheet_rows(file) if row["status"] in ("accepted", "confident")]
    return [[row["term"], row["candidate"]] for row in kept]


def together(file, one, other):
    return any({one, other} <= set(terms) for terms in groups(file))


def fill_in(file, word):
    if file.suffix == ".xlsx":
        book = openpyxl.load_workbook(file)
        for cell in book.active["C"][1:]:
            cell.value = word
        return book.save(file)
    rows = [row | {"decision": word} for row in sheet_rows(file)]
    with file.open("w", encoding="utf-8", newline="") as text:
        writer = csv.DictWriter(text, rows[0], delimiter=";")
        writer.writeheader()
        return writer.writerows(rows)
