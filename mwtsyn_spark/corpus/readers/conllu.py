"""CoNLL-U: text that is already cut into sentences, tagged and lemmatised."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from mwtsyn_spark.corpus.documents import Document, Reason
from mwtsyn_spark.corpus.readers.reader import File
from mwtsyn_spark.text.characters import tidy
from mwtsyn_spark.text.paragraphs import bounded_lines
from mwtsyn_spark.text.words import Lexicon

_START = re.compile(r"(#.*\n|\r?\n)*+1(-\d+)?(\t[^\t\n]+){9}\n")

_SENTENCES_HELD = 5000
_LONGEST_SENTENCE = 10_000


def recognises(file: File) -> bool:
    return file.suffix == "conllu" or bool(_START.match(file.head))


def read(file: File) -> Iterator[Document]:
    """Each sentence becomes a paragraph."""
    held: list[tuple[str, str]] = []
    url = None
    for block in _blocks(bounded_lines(file.text())):
        starts = next((line for line in block if line.startswith("# newdoc")), None)
        if held and (starts or len(held) >= _SENTENCES_HELD):
            yield _document(held, url)
            held = []
        if starts:
            url = found[0] if (found := re.search(r"https?://\S+", starts)) else None
        rows = [line.split("\t") for line in block if not line.startswith("#")]
        if not all(len(row) == 10 and re.fullmatch(r"\d+([-.]\d+)?", row[0]) for row in rows):
            yield Document(url=url, reason=Reason.BAD_RECORD, detail="not ten columns of CoNLL-U")
        elif (sentence := _sentence(rows, file.words))[0]:
            held.append(sentence)
    if held:
        yield _document(held, url)


def _blocks(lines: Iterable[str]) -> Iterator[list[str]]:
    for blank, group in groupby((line.strip() for line in lines), lambda line: not line):
        while not blank and (block := list(islice(group, _LONGEST_SENTENCE))):
            yield block


def _document(sentences: list[tuple[str, str]], url: str | None) -> Document:
    written, lemmatised = zip(*sentences, strict=True)
    return Document(written, url, lemmatised, whole=False)


def _sentence(rows: list[list[str]], words: Lexicon) -> tuple[str, str]:
    written, lemmatised, covered = "", "", 0
    for number, form, lemma, tag, *_, misc in rows:
        first, _, last = number.partition("-")
        if "." in number or int(first) <= covered:
            continue  # an empty node, or part of a contraction such as "du"
        covered = int(last or first)
        form = lemma if form == "_" else form
        # Queries are lemmatised by our dictionary, so it must have the last word where it has one.
        takes_lemma = tag in ("NOUN", "ADJ") and lemma != "_" and not words.knows(form.lower())
        space = "" if "SpaceAfter=No" in misc or form.endswith(("'", "’")) else " "
        written += form + space
        lemmatised += (lemma if takes_lemma else form) + space
    return tidy(written), tidy(lemmatised)
