"""No file that decides a table's content is left out of its fingerprint."""

import re
import shutil
import subprocess
import sys
from importlib.metadata import packages_distributions
from pathlib import Path

import grimp
import pytest

import mwtsyn_spark
from mwtsyn_spark.stages.methods import METHODS
from mwtsyn_spark.store.fingerprints import LIBRARIES, NO_STAGE, OWN_STAGES, covered

PACKAGE = Path(mwtsyn_spark.__file__).parent
# They move data, or serve commands and checks, and decide nothing that a table holds.
NEUTRAL = {
    *("pyspark", "py4j", "psutil", "pydantic", "pydantic_core", "rich", "urllib3", "matplotlib"),
    *("huggingface_hub", "lightgbm", "pandas", "python_calamine", "lxml", "rdflib", "xlsxwriter"),
}


@pytest.fixture(scope="module")
def graph():
    return grimp.build_graph("mwtsyn_spark", include_external_packages=True, cache_dir=None)


def module(file):
    parts = file.relative_to(PACKAGE.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


def test_every_file_is_in_a_fingerprint_or_only_reads_runs():
    files = {f for f in PACKAGE.rglob("*") if f.is_file() and "__pycache__" not in f.parts}
    source = "".join(file.read_text() for file in covered() if file.suffix == ".py")
    calls = re.findall(r"code_version\((.*)", source)
    named = {name for call in calls for name in call.split('"')}
    assert named.union(*(method.code for method in METHODS.values())) >= set(OWN_STAGES)
    left_out = files - {*covered(), *covered(*OWN_STAGES)}
    assert {file.relative_to(PACKAGE).parts[0] for file in left_out} == set(NO_STAGE)


@pytest.mark.parametrize("folder", [*OWN_STAGES, "fusion/mining"])
def test_a_stage_covers_all_that_it_imports(graph, folder):
    modules = {module(file) for file in covered(folder) if file.suffix == ".py"}
    imported = {name for one in modules for name in graph.find_modules_directly_imported_by(one)}
    assert {name for name in imported if name.startswith("mwtsyn_spark")} <= modules


def test_every_library_is_in_the_fingerprints_or_known_not_to_matter(graph):
    libraries = graph.modules & packages_distributions().keys() - {"mwtsyn_spark"}
    assert libraries - NEUTRAL == set(LIBRARIES)


def test_a_change_in_how_stages_are_joined_renames_every_table(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / PACKAGE.name)
    code = (
        "import pyarrow as pa; from mwtsyn_spark.store.tables import Progress, Store;"
        "print(Store('out', None, Progress()).table('t', 0, lambda _: pa.table({'a': [1]})).key)"
    )

    def key_after_editing(name):
        with (tmp_path / PACKAGE.name / name).open("a") as file:
            file.write("# edited\n")
        return subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path)

    first = key_after_editing("cli.py")
    assert (
        key_after_editing("exports/formats/tbx.py")
        == first
        != key_after_editing("stages/corpus_stages.py")
    )
