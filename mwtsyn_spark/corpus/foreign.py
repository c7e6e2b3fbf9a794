"""Which paragraphs are in another language. In doubt a paragraph stays."""

import re
from collections import Counter
from collections.abc import Sequence

from resiliparse.parse.lang import detect_fast

from mwtsyn_spark.text.words import Lexicon

# Whole words, outside addresses and codes. In Chinese and Japanese, characters.
_WORD = re.compile(r"[\u3040-\u9fff]|(?<![\w/.@=-])[^\W\d_]{2,}(?![\w/@=-]|\.\w)")
_SHORT, _SAMPLE = 300, 1500
_FEWEST_WORDS = 12


def foreign(paragraphs: Sequence[str], words: Lexicon) -> list[str | None]:
    """Each paragraph's language if it is not the corpus's.

    Paragraphs too short to tell go only with a document that is mostly in another language.
    """
    native = words.language.code
    found = [_language(text, words) for text in paragraphs]
    sizes: Counter[str | None] = Counter()
    for text, code in zip(paragraphs, found, strict=True):
        sizes[code] += len(text)
    unsure = " ".join(text for text, code in zip(paragraphs, found, strict=True) if not code)
    sizes[_language(unsure, words)] += sizes.pop(None, 0)
    del sizes[None]
    others = sizes.total() - sizes[native]
    is_foreign = others > 3 * sizes[native] and 4 * others > sum(map(len, paragraphs))
    rest = sizes.most_common(1)[0][0] if is_foreign else native
    return [None if (code or rest) == native else code or rest for code in found]


def _language(text: str, words: Lexicon) -> str | None:
    """The detector errs on technical text, so the dictionary must agree with it."""
    if len(text) < 40:
        return None
    if len(text) > _SAMPLE:
        text = " ".join(text[at : at + _SAMPLE // 5] for at in range(0, len(text), len(text) // 5))
    code, _ = detect_fast(text)
    if code == words.language.code and len(text) > _SHORT:
        return str(code)
    # Capitalised words are mostly names, which no dictionary has.
    found = _WORD.findall(text)
    common = [word for word in found if word == word.lower()]
    known = sum(map(words.knows, common)) / max(len(common), 1)
    if len(common) >= 5 and known >= (0.8 if code == words.language.code else 0.9):
        return words.language.code
    is_prose = len(set(common)) >= _FEWEST_WORDS and len(common) > 0.4 * len(found)
    # A title can be all rare terms, held together by the language's function words.
    is_title = len(text) <= _SHORT and sum(map(words.language.is_closed, common)) > len(common) / 8
    is_foreign = code != words.language.code and known < 0.7 and is_prose and not is_title
    return str(code) if is_foreign else None
