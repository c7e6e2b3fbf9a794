"""From lines as a file has them to paragraphs and sentences of bounded size."""

import re
from collections.abc import Iterable, Iterator
from typing import TextIO

import simplemma

from mwtsyn_spark.text.characters import tidy
from mwtsyn_spark.text.words import Lexicon

PIECE = 1 << 16
"""Characters in a paragraph. A longer line is read as several."""

_WIDEST_WRAP = 200
_SENTENCE_END = re.compile(r"""[.!?:]["')\]»”]*$""")
# In text that is already tokenised, no capital follows a full stop.
_SPACED_STOP = re.compile(r" (?<= [.!?] )")
_BROKEN_WORD = re.compile(r"([^\W\d_]+)-$")
_FIRST_WORD = re.compile(r"[^\W\d_]+")
# Tables and text without full stops are cut, to keep examples readable and training whole.
_BOUNDED = re.compile(r"(\S.{0,999})(?: |$)|(\S{1000})")


def bounded_lines(stream: TextIO) -> Iterator[str]:
    """Lines, with a long one cut between sentences, or failing that between words."""
    held = ""
    while piece := stream.readline(PIECE):
        held += piece
        cut = len(held)
        if not held.endswith("\n"):
            cut = (held.rfind(". ") + 1) or (held.rfind(" ") + 1) or cut
        if len(piece) < PIECE:
            cut = len(held)
        yield held[:cut]
        held = held[cut:]
    if held:
        yield held


def paragraphs(lines: Iterable[str], words: Lexicon) -> Iterator[str]:
    """Tidy paragraphs: hard-wrapped lines are joined again, and their broken words mended."""
    held = previous = ""
    for raw in lines:
        line = tidy(raw.rstrip().removesuffix("\u00ad") + "-" * raw.rstrip().endswith("\u00ad"))
        if held and len(held) < PIECE and _runs_on(previous, line, words):
            held = _join(held, line, words)
        else:
            if held:
                yield held
            held = line
        previous = line
    if held:
        yield held


def sentences(paragraph: str, lang: str) -> Iterator[str]:
    parts = _SPACED_STOP.split(paragraph)
    for sentence in (s for part in parts for s in simplemma.split_sentences(part, lang)):
        if len(sentence) <= 1000:
            yield sentence
        else:
            yield from (match[0].strip() for match in _BOUNDED.finditer(sentence))


def _runs_on(previous: str, line: str, words: Lexicon) -> bool:
    if not line or len(previous) > _WIDEST_WRAP or _SENTENCE_END.search(previous[-4:]):
        return False
    unfinished = previous.endswith((",", "-")) or words.language.is_closed(previous.split()[-1])
    return unfinished or line.lstrip("(")[:1].islower()


def _join(held: str, line: str, words: Lexicon) -> str:
    before = _BROKEN_WORD.search(held[-50:]) if held.endswith("-") else None
    after = _FIRST_WORD.match(line)
    if not before or not after:
        return held + line if before else f"{held} {line}"
    left, right = before[1].lower(), after[0].lower()
    is_compound = words.knows(left) and words.knows(right) and not words.knows(left + right)
    is_name = after[0].istitle()
    return held + line if is_compound or is_name else held[:-1] + line
