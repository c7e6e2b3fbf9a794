"""A table is named by a hash of all that decides its content."""

import hashlib
import json
import re
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

_PACKAGE = Path(__file__).parent.parent
_IMPORT = re.compile(r"^\s*from mwtsyn_spark\.?([\w.]*) import (\([^)]*|.*)", re.MULTILINE)

OWN_STAGES = ("terms", "contexts", "embeddings", "ranking", "paper", "fusion", "evaluation")
"""The folders that only some tables depend on. Each of those tables names them."""
NO_STAGE = ("exports", "review", "cli.py")
"""What only reads finished runs. Every table depends on all the rest, so no new file is missed."""

# The libraries whose upgrade can change what a table holds.
LIBRARIES = (
    *("brotli", "chardet", "gensim", "numpy", "onnxruntime", "pyarrow", "rapidfuzz"),
    *("resiliparse", "scipy", "simplemma", "tokenizers", "warcio", "xopen", "xxhash"),
)


def fingerprint(*parts: Any) -> str:
    text = json.dumps(to_jsonable_python(parts), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@cache
def code_version(*folders: str) -> str:
    """Covers the source itself, so that no one has to remember to raise a number."""
    digests = [hashlib.sha256(file.read_bytes()).hexdigest() for file in covered(*folders)]
    return fingerprint(digests, [] if folders else list(map(version, LIBRARIES)))


def covered(*folders: str) -> list[Path]:
    """The files of these folders and all that they import. With none, those behind every table."""
    if not folders:
        apart = [_PACKAGE / name for name in (*OWN_STAGES, *NO_STAGE)]
        return [f for f in _files(_PACKAGE) if not any(map(f.is_relative_to, apart))]
    found, waiting = set(), [file for folder in folders for file in _files(_PACKAGE / folder)]
    while waiting:
        if (file := waiting.pop()) not in found:
            found.add(file)
            waiting += _imported(file)
    return sorted(found)


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("[!.]*.*") if "__pycache__" not in path.parts)


def _is_registry(package: Path) -> bool:
    init = package / "__init__.py"
    return package != _PACKAGE and init.is_file() and "import_module(" in init.read_text("utf-8")


@cache
def _imported(file: Path) -> list[Path]:
    found: list[Path] = []
    for module, names in _IMPORT.findall(file.read_text("utf-8")) if file.suffix == ".py" else ():
        path = _PACKAGE.joinpath(*module.split("."))
        # A package may import its own modules by name, as the catalogue of features does.
        found += path.glob("*.py") if _is_registry(path) else []
        found += [path.with_suffix(".py"), *(path / f"{n}.py" for n in re.findall(r"\w+", names))]
    return [path for path in found if path.is_file()]
