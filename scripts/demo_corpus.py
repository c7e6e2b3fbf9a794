"""Write the prose of NumPy's and SciPy's installed docstrings to a folder, one file a module."""

import ast
import re
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

_DOCUMENTED = ast.Module | ast.ClassDef | ast.FunctionDef
# An example runs to the next blank line. The rest are headings, directives and "name : type".
_EXAMPLE = re.compile(r"^ *>>>.*?(?=\n *\n|\Z)", re.MULTILINE | re.DOTALL)
_LAYOUT = re.compile(r"^(.*\n *[-=]{3,} *| *\.\. .*| *[\w*, ]+ : .*)$", re.MULTILINE)
_CITATION = re.compile(r" ?\[\w+\]_")
_CODE = re.compile(r"(:\w+:)?`+[^`]*`+_*")
_WORD = re.compile(r"\(?[A-Za-z'-]{2,}[.,;:)]*|a")


def docstrings(file: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, _DOCUMENTED) and (text := ast.get_docstring(node)):
            yield text


def prose(docstring: str) -> Iterator[str]:
    text = _CITATION.sub("", _LAYOUT.sub("", _EXAMPLE.sub("", docstring)))
    for paragraph in re.split(r"\n\s*\n", text):
        words = _CODE.sub("…", paragraph).split()
        if len(words) >= 4 and sum(map(bool, map(_WORD.fullmatch, words))) >= 0.7 * len(words):
            yield " ".join(words)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    words = 0
    for package in ("numpy", "scipy"):
        root = Path(find_spec(package).origin).parent
        for file in sorted(root.rglob("*.py")):
            module = file.relative_to(root.parent).with_suffix("").parts
            if "tests" in module:
                continue
            text = "".join(f"{line}\n\n" for doc in docstrings(file) for line in prose(doc))
            words += len(text.split())
            target = folder / f"{'.'.join(module)}.txt"
            # An untouched file keeps its date, so a second demo reuses the first one's tables.
            if text and not (target.exists() and target.read_text("utf-8") == text):
                target.write_text(text, "utf-8")
    print(f"Wrote {words:,} words of NumPy's and SciPy's documentation to {folder}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
