"""Concepts as a SKOS scheme, in Turtle."""

import re

from rdflib import RDF, SKOS, Graph, Literal, URIRef

from mwtsyn_spark.exports.exporter import Exported, Request
from mwtsyn_spark.io import seals
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.thesaurus.printing import printable
from mwtsyn_spark.thesaurus.synonyms import Concept

OPTIONS = ("base_iri",)

_IRI = re.compile(r"[A-Za-z][A-Za-z\d+.-]*:[^\x00-\x20<>\"{}|\\^`]+")


def write(request: Request) -> Exported:
    concepts, lang = request.concepts, request.lang
    base = request.base_iri or f"urn:mwtsyn:{lang}:"
    if not _IRI.fullmatch(base):
        raise InputError(f"--base-iri {base!r} is not an IRI like https://example.org/terms/.")
    base += "" if base.endswith(("/", "#", ":")) else "/"
    graph, scheme = Graph(), URIRef(f"{base}scheme")
    graph.add((scheme, RDF.type, SKOS.ConceptScheme))
    graph.add((scheme, SKOS.prefLabel, Literal("Synonyms found by mwtsyn", "en")))
    graph.add((scheme, SKOS.changeNote, Literal(seals.PLACE)))
    for concept in concepts:
        node = URIRef(base + concept.id)
        graph.add((node, RDF.type, SKOS.Concept))
        graph.add((node, SKOS.inScheme, scheme))
        graph.add((node, SKOS.topConceptOf, scheme))
        for label, kind in _labels(concept).items():
            graph.add((node, kind, Literal(label, lang)))
        for member in concept.members:
            note = f"{printable(member.term.text)}: {member.note}"
            graph.add((node, SKOS.editorialNote, Literal(note, "en")))
        for example in concept.members[0].term.examples[:1]:
            graph.add((node, SKOS.example, Literal(printable(example["sentence"]), lang)))
    return request.of_concepts(graph.serialize(format="turtle", encoding="utf-8"), len(concepts))


def _labels(concept: Concept) -> dict[str, URIRef]:
    """Each label has one kind: the highest that it earns."""
    terms = [member.term for member in concept.members]
    labels = {printable(text): SKOS.hiddenLabel for term in terms for text in term.spellings}
    labels |= {printable(term.text): SKOS.altLabel for term in terms}
    return labels | {printable(terms[0].text): SKOS.prefLabel}
