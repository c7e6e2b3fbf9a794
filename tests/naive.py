"""Slow and plain versions of what the kernels compute."""

import math
from collections import Counter

from mwtsyn_spark.languages.language import Kind, language
from mwtsyn_spark.text.characters import tidy
from mwtsyn_spark.text.normaliser import term_id
from mwtsyn_spark.text.tokens import SEPARATOR, tokeniser


def occurrences(keys, lang, max_length):
    """`(term_id, start, end)` for each term in one sentence."""
    kinds = [language(lang).kind(key) for key in keys]
    letters = {Kind.CONTENT: "c", Kind.NUMBER: "n", Kind.LINK: "l", Kind.ARTICLE: "a"}
    shape = "".join(letters.get(kind, "x") for kind in kinds)
    for start in range(len(keys)):
        for end in range(start + 1, len(keys) + 1):
            kept = [at for at in range(start, end) if shape[at - 1 : at + 1] != "la" or at == start]
            form = "".join(shape[at] for at in kept)
            is_term = (
                shape[start] == "c"
                and shape[end - 1] in "cn"
                and not any(bad in form for bad in ("x", "a", "ll", "nn", "ln"))
            )
            if is_term and len(kept) <= max_length:
                yield term_id([keys[at] for at in kept], lang), start, end


def spellings(sentences, lang, max_length=5):
    """Per term id, the count of each way in which it is written."""
    found = {}
    for sentence in sentences:
        tokens, keys = tokeniser(lang).analyse(tidy(sentence))
        for term, start, end in occurrences(keys.split(), lang, max_length):
            written = "".join(tokens.split(SEPARATOR)[start:end]).rstrip(" -'")
            found.setdefault(term, Counter())[written] += 1
    return found


def cooccurrence(sentences, window):
    """From lists of content words, `(word, context)` to its count, MI, LO and LLR."""
    counts = Counter(
        (word, context)
        for words in sentences
        for i, word in enumerate(words)
        for j, context in enumerate(words)
        if 0 < abs(i - j) <= window
    )
    margin = Counter()
    for (word, _), count in counts.items():
        margin[word] += count
    total = counts.total()
    return {
        (word, context): (a, *weights(a, margin[word] - a, margin[context] - a, total))
        for (word, context), a in counts.items()
    }


def weights(a, b, c, total):
    d = total - a - b - c

    def entropy(*cells):
        return sum(cell * math.log(cell) for cell in cells if cell)

    mi = math.log(a * total / ((a + b) * (a + c)))
    lo = math.log((a + 0.5) * (d + 0.5) / ((b + 0.5) * (c + 0.5)))
    return mi, lo, 2 * (entropy(a, b, c, d, total) - entropy(a + b, a + c, b + d, c + d))
