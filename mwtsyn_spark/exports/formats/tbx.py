"""Concepts as TBX-Basic v3, in the DCA style."""

from typing import Any

from lxml import etree
from lxml.builder import ElementMaker

from mwtsyn_spark.exports.exporter import Exported, Request
from mwtsyn_spark.io import seals
from mwtsyn_spark.thesaurus.printing import printable, short_source
from mwtsyn_spark.thesaurus.synonyms import Concept, Member

_NAMESPACE = "urn:iso:std:iso:30042:ed-2"
_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
E = ElementMaker(namespace=_NAMESPACE, nsmap={None: _NAMESPACE})


def write(request: Request) -> Exported:
    entries = [_entry(concept, request.lang) for concept in request.concepts]
    root = E.tbx(
        {"type": "TBX-Basic", "style": "dca", _LANG: "en"},
        E.tbxHeader(E.fileDesc(E.sourceDesc(E.p("Synonyms found by mwtsyn"), E.p(seals.PLACE)))),
        E.text(E.body(*entries)) if entries else E.text(),  # the schema allows no empty body
    )
    data = etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)
    return request.of_concepts(data, len(entries))


def _entry(concept: Concept, lang: str) -> Any:
    terms = (_term(member, concept) for member in concept.members)
    return E.conceptEntry(E.langSec({_LANG: lang}, *terms), id=concept.id)


def _term(member: Member, concept: Concept) -> Any:
    term = member.term
    status = "preferredTerm" if member is concept.members[0] else "admittedTerm"
    section = E.termSec(E.term(printable(term.text)))
    section.append(E.termNote(f"{status}-admn-sts", type="administrativeStatus"))
    if member.is_acronym:
        section.append(E.termNote("acronym", type="termType"))
    for example in term.examples[:1]:
        context = E.descrip(printable(example["sentence"]), type="context")
        source = E.admin(short_source(example["source"]), type="source")
        section.append(E.descripGrp(context, source))
    notes = [f"Status: {member.note}."]
    if term.frequency:
        notes.append(f"Frequency: {term.frequency}.")
    if term.spellings[1:]:
        notes.append(f"Also written: {printable('; '.join(term.spellings[1:]))}.")
    section.append(E.note(" ".join(notes)))
    return section
