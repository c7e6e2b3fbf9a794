"""Paragraphs to tokens and keys. Nothing here depends on the rest of the corpus."""

import re
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from mwtsyn_spark.arrays import whole
from mwtsyn_spark.io.masking import public_text
from mwtsyn_spark.text.paragraphs import LONGEST_SENTENCE, sentences
from mwtsyn_spark.text.tokens import SEPARATOR, tokeniser

_KEY = re.compile(r"[^ \n]+")


def analyse(block: pa.Table, lang: str) -> pa.Table:
    """Add `tokens` and `keys`, each with one line per sentence of `text`."""
    texts = zip(block["text"].to_pylist(), block["lemmatised"].to_pylist(), strict=True)
    analysed = (analyse_row(text, lemmatised, lang) for text, lemmatised in texts)
    tokens, keys = zip(*analysed, strict=True)
    return block.append_column("tokens", pa.array(tokens)).append_column("keys", pa.array(keys))


def analyse_row(text: str | None, lemmatised: str | None, lang: str) -> tuple[str, str]:
    if not text:
        return "", ""
    tokens, keys = analyse_text(text, lang)
    if lemmatised and lemmatised != text:
        given = analyse_text(lemmatised, lang)[1]
        if _KEY.sub("", given) == _KEY.sub("", keys):  # else they are not in step with the tokens
            return tokens, given
    return tokens, keys


def analyse_text(paragraph: str, lang: str) -> tuple[str, str]:
    analysed = list(map(tokeniser(lang).analyse, _masked_sentences(paragraph, lang)))
    return "\n".join(tokens for tokens, _ in analysed), "\n".join(keys for _, keys in analysed)


def _masked_sentences(paragraph: str, lang: str) -> Iterable[str]:
    """No table stores a paragraph before this point, so none holds an address or a token."""
    masked = public_text(paragraph)
    # A URL longer than a sentence would be cut, and its second half not known for one.
    if masked == paragraph or max(map(len, paragraph.split(" "))) >= LONGEST_SENTENCE:
        return sentences(masked, lang)
    return map(public_text, sentences(paragraph, lang))  # a mask must not move where a cut falls


def split_sentences(column: pa.ChunkedArray) -> pa.Array:
    return whole(pc.list_flatten(pc.split_pattern(column, "\n")))


def split_keys(sentences: pa.Array) -> pa.ListArray:
    """Each sentence's keys, the last being END."""
    return pc.split_pattern(sentences, " ")


def split_tokens(sentences: pa.Array) -> pa.Array:
    """All the tokens, in step with the flattened keys."""
    return pc.split_pattern(sentences, SEPARATOR).flatten()


def plain_text(sentences: pa.Array) -> pa.Array:
    return pc.ascii_rtrim(pc.replace_substring(sentences, SEPARATOR, ""), " ")
