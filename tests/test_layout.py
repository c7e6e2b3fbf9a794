"""A name means one thing, and an addition takes one file or folder."""

import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from made_runs import publish

import mwtsyn_spark
from mwtsyn_spark.fusion import features, model_files

PACKAGE = Path(mwtsyn_spark.__file__).parent
CONTRIBUTING = (PACKAGE.parent / "docs" / "contributing.md").read_text("utf-8")


def test_no_two_modules_share_a_name():
    files = (file for file in PACKAGE.rglob("*.py"))
    names = Counter(file.parent.name if file.stem == "__init__" else file.stem for file in files)
    assert [name for name, count in names.items() if count > 1] == []


def test_no_folder_hides_a_public_function():
    assert {path.stem for path in PACKAGE.iterdir()}.isdisjoint(mwtsyn_spark.__all__)


def test_each_feature_has_one_name_and_one_line():
    listed = [feature for group in features.GROUPS for feature in group.FEATURES]
    assert len(listed) == len(features.CATALOGUE) == len({f.description for f in listed})
    assert all(re.fullmatch("[a-z_]+", f.name) and "\n" not in f.description for f in listed)
    for with_encoder in (True, False):
        assert set(model_files.load(None, with_encoder).features) <= set(
            features.names(with_encoder)
        )


@pytest.fixture
def copy(tmp_path):
    """The package, to add to, and a way to run it."""

    def python(*arguments):
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, text=True)

    return shutil.copytree(PACKAGE, tmp_path / PACKAGE.name), python


def add_example(package, path):
    """The contributors' page gives each example under its file's name."""
    code = re.search(rf"```python\n(# {path}\n.*?)```", CONTRIBUTING, re.DOTALL)[1]
    (package / path).write_text(code)


def test_adding_a_language(copy):
    package, python = copy
    shutil.copytree(package / "languages" / "fr", package / "languages" / "wa")
    assert "{en,fr,wa}" in python("-m", "mwtsyn_spark", "run", "--help")
    code = "from mwtsyn_spark.config import load; from mwtsyn_spark.text.normaliser import *;"
    code += "print(*normalise('les rotors', load(None, {'lang': 'wa'}).lang).keys)"
    # It borrows French's dictionary, as the lemmatiser has none of its own.
    borrow = "from simplemma.strategies.dictionaries import DefaultDictionaryFactory as F;"
    borrow += "get = F.get_dictionary; F.get_dictionary = lambda self, _: get(self, 'fr');"
    assert python("-c", borrow + code) == "rotor\n"


def test_adding_an_exporter(copy, tmp_path):
    package, python = copy
    add_example(package, "exports/formats/lines.py")
    out = publish(tmp_path / "out").output
    for _ in range(2):
        python("-m", "mwtsyn_spark", "export", out, "--format=lines", "--to=file")
    assert "wind farm = wind park" in (tmp_path / "file").read_text().splitlines()


def test_adding_a_reader(copy, tmp_path):
    package, python = copy
    add_example(package, "corpus/readers/gettext.py")
    registry = package / "corpus" / "readers" / "__init__.py"
    registry.write_text(registry.read_text().replace(" plain", " gettext plain"))
    (tmp_path / "a.po").write_text('msgid "The rotor turns."\nmsgstr "Le rotor tourne."\n')
    code = """
from mwtsyn_spark.corpus.reading import FileReader, ReadingConfig, SourceFile
print(next(iter(FileReader(SourceFile("a.po"), "en", ReadingConfig())))[1].text)"""
    assert python("-c", code) == "The rotor turns.\n"


def test_adding_a_feature(copy):
    package, python = copy
    add_example(package, "fusion/features/lengths.py")
    registry = package / "fusion" / "features" / "__init__.py"
    registry.write_text(registry.read_text().replace(" standings", " standings lengths"))
    code = "from mwtsyn_spark.fusion import features; print(features.names(False)[-1])"
    assert python("-c", code) == "length_difference\n"
