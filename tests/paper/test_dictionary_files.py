import os

import pytest

from mwtsyn_spark import InputError
from mwtsyn_spark.config import load
from mwtsyn_spark.languages.language import language
from mwtsyn_spark.paper import dictionary_files

THESAURUS = """{}
général|2
(Adjectif)|commun|habituel
(Nom)|chef|officier (generic term)|particulier (antonym)
mât|1
-|pylône
"""
WORDNET = """  1 A licence, whose lines start with spaces.
00000070 06 n 03 power_station 0 power_plant 0 powerhouse 1 001 @ 00000200 n 0000 | makes power
00000200 06 n 01 station 0 000 | a place
00000300 00 s 02 aloft(p) 0 airborne 0 000 | in the air
"""


def pairs(path, lang="en"):
    files = dictionary_files.locate(load(None, {"dictionary.path": str(path), "lang": lang}))
    return [pair for file in files for pair in dictionary_files.read(file)]


@pytest.mark.parametrize("encoding", ["UTF-8", "ISO8859-1"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("named", ["th.dat", "th.idx"])
def test_libreoffice_thesaurus(tmp_path, encoding, newline, named):
    (tmp_path / "th.dat").write_text(THESAURUS.format(encoding), encoding, newline=newline)
    (tmp_path / "th.idx").write_text(f"{encoding}\n2\ngénéral|6\nmât|90\n", encoding)
    assert pairs(tmp_path / named) == [
        ("général", "commun"),
        ("général", "habituel"),
        ("général", "chef"),
        ("mât", "pylône"),
    ]


def test_wordnet(tmp_path):
    (tmp_path / "data.noun").write_text(WORDNET)
    assert pairs(tmp_path) == [
        ("power_station", "power_plant"),
        ("power_station", "powerhouse"),
        ("power_plant", "powerhouse"),
        ("aloft", "airborne"),
    ]


def test_list_of_pairs(tmp_path):
    (tmp_path / "pairs.csv").write_text("term;synonym\nfarm;park\nnoise;sound\n")
    assert pairs(tmp_path / "pairs.csv") == [("farm", "park"), ("noise", "sound")]


@pytest.mark.parametrize(("name", "message"), [("no.tsv", "No such dictionary"), ("", "data.noun")])
def test_a_wrong_path_is_named(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        pairs(tmp_path / name)


def test_without_a_dictionary_the_message_says_how_to_get_one(monkeypatch, tmp_path):
    monkeypatch.setattr(language("fr"), "dictionaries", {"mythes-fr": str(tmp_path / "absent")})
    with pytest.raises(InputError, match=r"apt-get install mythes-fr.*dictionary\.path"):
        dictionary_files.locate(load(None, {"lang": "fr"}))


@pytest.mark.parametrize(
    ("lang", "package", "pair"),
    [
        ("en", "wordnet-base", ("speed", "velocity")),
        ("en", "mythes-en-us", ("speed", "velocity")),
        ("fr", "mythes-fr", ("général", "commun")),
    ],
)
def test_debians_dictionaries(lang, package, pair):
    path = language(lang).dictionaries[package]
    if not os.path.exists(path):
        pytest.skip(f"{package} is not installed")
    assert pair in pairs(path, lang)
