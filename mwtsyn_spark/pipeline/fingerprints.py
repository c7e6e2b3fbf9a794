"""A table is named by a hash of all that decides its content."""

import hashlib
import json
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

_PACKAGE = Path(__file__).parent.parent
_SHARED = ("arrays.py", "kernels.py", "tables.py")

# The libraries whose upgrade can change what a folder's code computes.
_LIBRARIES = {
    "text": ("simplemma", "chardet", "resiliparse"),
    "corpus": ("warcio",),
    "embeddings": ("gensim", "numpy", "onnxruntime", "tokenizers"),
    "ranking": ("rapidfuzz", "scipy"),
}


def fingerprint(*parts: Any) -> str:
    text = json.dumps(to_jsonable_python(parts), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@cache
def code_version(*folders: str) -> str:
    """Covers the source itself, so that no one has to remember to raise a number."""
    files = [_PACKAGE / name for name in _SHARED]
    for folder in folders:
        files += sorted(path for path in (_PACKAGE / folder).rglob("*.*") if path.suffix != ".pyc")
    libraries = [version(name) for folder in folders for name in _LIBRARIES.get(folder, ())]
    return fingerprint([hashlib.sha256(file.read_bytes()).hexdigest() for file in files], libraries)
