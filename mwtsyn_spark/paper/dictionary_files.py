"""Synonym dictionaries: a user's list of pairs, WordNet, or a LibreOffice thesaurus."""

import os
import re
from collections.abc import Iterator
from itertools import combinations

from pyarrow import fs

from mwtsyn_spark.config import Config
from mwtsyn_spark.io import locations
from mwtsyn_spark.io.decoding import decode
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.languages.language import language
from mwtsyn_spark.text.lists import read_pairs

_WORDNET_PARTS = ("data.noun", "data.verb", "data.adj", "data.adv")
_THESAURUS_START = re.compile(r"\s*[\w-]+\s*[\r\n][^|\r\n]*\|\d+\s*[\r\n]")

Pairs = Iterator[tuple[str, str]]


def locate(config: Config) -> list[str]:
    """The dictionary's files."""
    installed = language(config.lang).dictionaries
    path = config.dictionary.path or next(filter(os.path.exists, installed.values()), None)
    if not path:
        raise InputError(
            f"The dictionary method needs a dictionary. Install one (Debian, Ubuntu: apt-get "
            f"install {next(iter(installed))}), or name a list of pairs, a WordNet folder or a "
            "LibreOffice thesaurus with --set dictionary.path=PATH."
        )
    path = locations.absolute(path)
    if locations.info(path).type == fs.FileType.NotFound:
        raise InputError(f"No such dictionary: {path}")
    if locations.info(path).type == fs.FileType.File:
        # A thesaurus comes with an index, which holds no synonyms.
        return [re.sub(r"\.idx$", ".dat", path)]
    parts = [f"{path}/{part}" for part in _WORDNET_PARTS]
    if found := [part for part in parts if locations.info(part).type == fs.FileType.File]:
        return found
    raise InputError(f"{path} is not a WordNet folder: it has no data.noun.")


def read(file: str) -> Pairs:
    if os.path.basename(file) in _WORDNET_PARTS:
        return _wordnet(decode(locations.read_input(file), file))
    text = decode(locations.read_input(file), file)
    return _thesaurus(text) if _THESAURUS_START.match(text) else iter(read_pairs(file))


def _wordnet(text: str) -> Pairs:
    """A synset is `offset file type count word id word id ...`, its count in hexadecimal."""
    for count, rest in re.findall(r"^\d{8} \d\d \w ([0-9a-f]{2}) (.*)", text, re.MULTILINE):
        words = rest.split(" ")[: 2 * int(count, 16) : 2]
        yield from combinations((re.sub(r"\(\w+\)$", "", word) for word in words), 2)


def _thesaurus(text: str) -> Pairs:
    """`word|n`, then n senses `(part of speech)|synonym|synonym`."""
    word, senses = "", 0
    for line in text.splitlines():
        first, *items = line.strip().split("|")
        if senses and items:
            senses -= 1
            # A note in brackets marks a broader term, an antonym or a mere relative.
            yield from ((word, item) for item in items if item and not item.endswith(")"))
        elif items and items[0].isdigit():
            word, senses = first, int(items[0])
