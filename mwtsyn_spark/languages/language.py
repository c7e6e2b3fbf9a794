"""What the code knows of a language comes from its folder."""

import re
import tomllib
from enum import IntEnum
from functools import cache
from importlib.resources import files
from typing import Any

END = ""
"""The key that closes every sentence."""
NUMERAL = "#"
"""The key of any number too long to be part of a name."""
BOUND = "-"
"""Ends the key of a function word or number that serves as a content word: follow-up."""

Rules = list[tuple[re.Pattern[str], str]]


class Kind(IntEnum):
    """The part that a word may play in a term."""

    CONTENT = 0
    NUMBER = 1  # type 2 diabetes
    RARE = 2  # a content word cut from the vocabulary
    LINK = 3
    ARTICLE = 4
    DETERMINER = 5
    FUNCTION = 6
    PUNCTUATION = 7


# A word on two lists takes the later one's kind.
_CLOSED = {"function_words": Kind.FUNCTION, "determiners": Kind.DETERMINER}
_CLOSED |= {"articles": Kind.ARTICLE, "links": Kind.LINK}


class Language:
    def __init__(self, code: str) -> None:
        about, data = read_file(code, "language"), read_file(code, "rules")
        self.code = code
        self.name: str = about["name"]
        self.encoder: str = about["encoder"]
        self.dictionaries: dict[str, str] = about["dictionaries"]
        self.head_first: bool = data["head"] == "first"
        self.same: dict[str, str] = data["same"]
        self.closed = {word: kind for key, kind in _CLOSED.items() for word in data[key].split()}
        self.clitics = frozenset(data["clitics"].split())
        self.coordinators = frozenset(data["coordinators"].split())
        self.one_letter_words: str = data["one_letter_words"].replace(" ", "")
        self.elisions: list[str] = data["elisions"].split()
        self.possessives = tuple(data["possessives"].split())
        self.contractions = tuple(data["contractions"].split())
        self.distinctive_accents: bool = data["distinctive_accents"]
        self.weak_accents = _rules(data.get("weak_accents", []))
        self.optional_accents = str.maketrans(data.get("optional_accents", {}))
        self.telling_letters = tuple(data.get("telling_letters", "").split())
        self.telling_endings = tuple(data.get("telling_endings", "").split())
        self.homographs = [(w, re.compile(pattern)) for w, pattern in data["homographs"].items()]
        self.invariable = re.compile(data["invariable"])
        self.trusted_lemma = re.compile(data["trusted_lemma"])
        self.plurals, self.odd_plurals = _rules(data["plurals"]), _rules(data["odd_plurals"])
        self.feminines = _rules(data["feminines"])
        self.odd_feminines = _rules(data["odd_feminines"])
        self.endings = {name: re.compile(data[name]) for name in ("adverb", "participle", "gerund")}
        self.spellings = _rules(data["spellings"])

    def is_closed(self, word: str) -> bool:
        return word in self.closed or word in self.same

    def kind(self, key: str) -> Kind:
        if key in self.closed:
            return self.closed[key]
        if key.isdigit():
            return Kind.NUMBER
        if key.endswith(self.contractions):
            return Kind.FUNCTION
        return Kind.CONTENT if key[:1].isalnum() else Kind.PUNCTUATION


def _rules(pairs: list[list[str]]) -> Rules:
    return [(re.compile(pattern), to) for pattern, to in pairs]


@cache
def language(code: str) -> Language:
    return Language(code)


@cache
def codes() -> list[str]:
    folders = files(__package__).iterdir()
    return sorted(folder.name for folder in folders if (folder / "language.toml").is_file())


def read_file(code: str, name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(code, f"{name}.toml").read_text("utf-8"))


@cache
def typed(what: str) -> str:
    """A pattern for the ways to type a header or a verdict, in any language."""
    patterns = (read_file(code, "language")["typed"].get(what) for code in codes())
    return f"(?:{'|'.join(filter(None, patterns))})"
