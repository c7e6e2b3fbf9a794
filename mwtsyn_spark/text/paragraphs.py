"""From lines as a file has them to paragraphs and sentences of bounded size."""

import re
from collections.abc import Iterable, Iterator
from typing import TextIO

import simplemma

from mwtsyn_spark.text.characters import tidy
from mwtsyn_spark.text.words import Lexicon

PIECE = 1 << 16
"""The size of a paragraph. A longer line is read as several."""

_NARROWEST_WRAP, _WIDEST_WRAP = 25, 200
_SENTENCE_END = re.compile(r"""[.!?:]["')\]»”]*$""")
# In text that is already tokenised, no capital follows a full stop.
_SPACED_STOP = re.compile(r" (?<= [.!?] )")
_BROKEN_WORD = re.compile(r"([^\W_]+)-$")
_FIRST_WORD = re.compile(r"[^\W_]+")
# Text from a PDF often has its lines joined already, with the hyphens left in.
_GAPPED_WORD = re.compile(r"\b([^\W\d_]{2,30})- ([^\W\d_]{2,30})")
# Tables and text without full stops are cut, to keep examples readable and training whole.
LONGEST_SENTENCE = 1000
_BOUNDED = re.compile(rf"(\S.{{0,{LONGEST_SENTENCE - 1}}})(?: |$)|(\S{{{LONGEST_SENTENCE}}})")


def bounded_lines(stream: TextIO) -> Iterator[str]:
    """Lines, with a long one cut between sentences, or failing that between words."""
    held = ahead = b""  # measured in UTF-8, whatever the file is in
    while True:
        if len(ahead) < PIECE and not ahead.endswith(b"\n"):
            ahead += stream.readline(PIECE).encode()
        piece, ahead = ahead[:PIECE], ahead[PIECE:]
        if not (held := held + piece):
            return
        cut = len(held)
        if len(piece) == PIECE and not piece.endswith(b"\n"):
            whole_characters = len(held.decode(errors="ignore").encode())
            cut = (held.rfind(b". ") + 1) or (held.rfind(b" ") + 1) or whole_characters
        yield held[:cut].decode()
        held = held[cut:]


def paragraphs(lines: Iterable[str], words: Lexicon) -> Iterator[str]:
    """Tidy paragraphs: hard-wrapped lines are joined again, and their broken words mended."""
    held = previous = ""
    width = PIECE  # of the last line known to be wrapped
    for raw in lines:
        line = _mended(raw, words)
        may_run_on = bool(held and line) and len(held) < PIECE and _is_open(previous)
        is_wrapped = may_run_on and _continues(held, line, words)
        width = len(previous) if is_wrapped and len(previous) >= _NARROWEST_WRAP else width
        # A line that stops because the next word would not fit runs on, even into a capital.
        if is_wrapped or (may_run_on and len(previous) + line.find(" ") >= 0.9 * width):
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
        if len(sentence) <= LONGEST_SENTENCE:
            yield sentence
        else:
            yield from (match[0].strip() for match in _BOUNDED.finditer(sentence))


def _mended(raw: str, words: Lexicon) -> str:
    raw = raw.rstrip()
    line = tidy(raw[:-1] + "-" if raw.endswith("\u00ad") else raw)
    if "- " not in line:
        return line
    return _GAPPED_WORD.sub(
        lambda gap: gap[1] + gap[2] if _is_one_word(gap[1], gap[2], words) else gap[0], line
    )


def _is_one_word(left: str, right: str, words: Lexicon) -> bool:
    may_end_a_word = right.islower() and not words.language.is_closed(right)
    return may_end_a_word and words.knows((left + right).lower())


def _is_open(line: str) -> bool:
    return len(line) <= _WIDEST_WRAP and not _SENTENCE_END.search(line[-4:])


def _continues(held: str, line: str, words: Lexicon) -> bool:
    last = held.rpartition(" ")[2]
    if last.endswith((",", "-")) or words.language.is_closed(last):
        return True
    # Without capitals or full stops, the text is a list or has one sentence a line.
    is_prose = not held[0].islower() or "." in held or "." in line
    return is_prose and line.lstrip("(")[:1].islower()


def _join(held: str, line: str, words: Lexicon) -> str:
    before, after = _BROKEN_WORD.search(held[-50:]), _FIRST_WORD.match(line)
    if not before or not after:
        return f"{held} {line}"
    left, right = before[1].lower(), after[0].lower()
    if words.knows(left + right) and not after[0].istitle():
        return held[:-1] + line
    if right in words.language.coordinators:  # pre- and post-operative
        return f"{held} {line}"
    is_compound = words.knows(left) and words.knows(right)
    is_name = not (left + right).isalpha() or before[1][-1].isupper() != after[0][0].isupper()
    return held + line if is_compound or is_name else held[:-1] + line
