"""The files behind the user's paths, folders, globs, URIs and path lists."""

import glob
import os
import re
import stat
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import xxhash
from pyarrow import fs

from mwtsyn_spark import storage, web
from mwtsyn_spark.corpus.documents import Skipped
from mwtsyn_spark.corpus.streams import Source, decompressed
from mwtsyn_spark.errors import InputError
from mwtsyn_spark.text.decoding import decoded

# A corpus may have its own `train` or `decisions` folder. Our `train` is a link into `runs`.
_OURS = re.compile(
    r"(tables|runs|\.?(latest|grid)(\.json)?|\.?train\.json|\.train|decisions/\d{8}T[\w.-]+\.parquet)"
    r"(\.\w+\.tmp)?(/|$)"
)
_ARCHIVE = re.compile(r"\S+\.(warc|wet|jsonl?|parquet)(\.(gz|bz2|xz|zst))?")
_VERSION_CONTROL = (".git", ".hg", ".svn")
_LONGEST_LIST = 64 << 20
_USUAL_ARCHIVE = 64 << 20
"""Stands for the size of a file on the web, which would take a request to learn."""


@dataclass(frozen=True, order=True)
class SourceFile:
    uri: str
    size: int = 0
    modified: int = 0
    skipped: str = ""
    """What it is, if it is not a file to read."""
    stamp: str = ""
    """On the web, in place of a size and a time."""

    @property
    def name(self) -> str:
        """As tables and messages show it."""
        return os.fsencode(storage.public(self.uri)).decode(errors="backslashreplace")

    @property
    def identity(self) -> str:
        """Tells apart files whose addresses differ only in the query, which `name` hides."""
        query = self.uri.partition("?")[2]
        if not query or "?" in self.name:
            return self.name
        return f"{self.name}?{xxhash.xxh3_64_hexdigest(os.fsencode(query))}"

    @property
    def version(self) -> int:
        """Changes when the file does."""
        facts = self.identity, self.size, self.modified, self.skipped, self.stamp
        return xxhash.xxh3_64_intdigest(repr(facts).encode()) >> 1


def list_files(
    inputs: Iterable[storage.Location], output: str, base_url: str | None = None
) -> list[SourceFile]:
    """Every file, hidden ones too, except our own output."""
    names = [os.fspath(name) for name in inputs]
    found = {file.identity: file for name in names for file in _expand(name, output, base_url)}
    if not found:
        raise InputError(
            f"There are no files in {storage.public(', '.join(names)) or 'the input'}."
        )
    return sorted(found.values())


def is_path_list(head: str) -> bool:
    lines = [line.strip() for line in head[:20_000].splitlines()[:20]]
    lines = [line for line in lines if line and not line.startswith("#")]
    return bool(lines) and all(map(_ARCHIVE.fullmatch, lines))


def _expand(name: str, output: str, base_url: str | None) -> Iterator[SourceFile]:
    if not name.strip():
        raise InputError("An input path is empty.")
    uri = storage.absolute(name)
    matches = _on_disk(uri, output) if storage.is_local(uri) else _remote(uri, output)
    if matches is None:
        raise InputError(f"No such file or folder: {storage.public(name)}")
    for file in matches:
        # A list found in a folder usually lies beside the archives that it names.
        may_be_list = file.uri == uri and (base_url or "paths" in uri.rpartition("/")[2])
        yield from (may_be_list and _listed(file, base_url)) or [file]


def _is_output(path: str, root: str, output: str) -> bool:
    """A corpus may itself lie in the output folder, beside the tables."""
    if not f"{path}/".startswith(f"{output}/"):
        return False
    return not f"{root}/".startswith(f"{output}/") or bool(_OURS.match(path[len(output) + 1 :]))


def _on_disk(path: str, output: str) -> list[SourceFile] | None:
    roots = [path] if os.path.exists(path) else glob.glob(path, recursive=True, include_hidden=True)
    output = os.path.realpath(output) if storage.is_local(output) else output
    top, seen = os.path.realpath(path), set()

    def walk(path: str) -> Iterator[SourceFile]:
        real = os.path.realpath(path)
        if real in seen or _is_output(real, top, output):
            return
        try:
            status = os.stat(path)
            if stat.S_ISREG(status.st_mode):
                yield SourceFile(path, status.st_size, status.st_mtime_ns)
            elif not stat.S_ISDIR(status.st_mode):
                yield SourceFile(path, skipped="a pipe, socket or device")
            elif os.path.basename(path) in _VERSION_CONTROL:
                yield SourceFile(path, skipped="a version control folder")
            else:
                seen.add(real)  # links can form a loop
                for child in sorted(os.listdir(path)):
                    yield from walk(os.path.join(path, child))
        except OSError:
            yield SourceFile(path)  # reading it will fail too, and say why

    return [file for root in sorted(roots) for file in walk(root.rstrip("/"))] if roots else None


def _remote(uri: str, output: str) -> list[SourceFile] | None:
    if storage.is_web(uri):
        # With nothing to tell a change by, every run reads it again.
        return [SourceFile(uri, _USUAL_ARCHIVE, stamp=web.stamp(uri) or uuid.uuid4().hex)]
    try:
        found = _inside(uri)
        if found is None and glob.has_magic(uri):
            folder = re.split(r"[*?[]", uri)[0].rpartition("/")[0]
            pattern = re.compile(f"{_glob_pattern(uri)}(/.*)?")
            found = [file for file in _inside(folder) or [] if pattern.fullmatch(file.uri)] or None
    except OSError as error:
        raise InputError(storage.public(f"Cannot read {uri}: {error}")) from None
    return found and [file for file in found if not _is_output(file.uri, uri, output)]


def _inside(uri: str) -> list[SourceFile] | None:
    system, path = storage.resolve(uri)
    info = system.get_file_info(path)
    if info.type == fs.FileType.NotFound:
        return None
    infos = [info] if info.is_file else system.get_file_info(fs.FileSelector(path, recursive=True))
    return [
        SourceFile(uri + info.path.removeprefix(path), info.size, info.mtime_ns or 0)
        for info in infos
        if info.is_file
    ]


def _glob_pattern(pattern: str) -> str:
    wildcards = {"**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    parts = re.split(r"(\*\*/?|[*?]|\[[^]/]+\])", pattern)
    return "".join(
        wildcards.get(part, part.replace("[!", "[^")) if number % 2 else re.escape(part)
        for number, part in enumerate(parts)
    )


def _listed(file: SourceFile, base_url: str | None) -> list[SourceFile]:
    """The files that a path list names. None, if the file is no such list."""
    try:
        with storage.open_file(file.uri) as stored:
            stream = decompressed(Source(stored), _LONGEST_LIST)
            if not is_path_list(decoded(stream.peek())):
                return []
            data = stream.read(_LONGEST_LIST + 1)
    except (OSError, Skipped) as error:
        raise InputError(storage.public(f"Cannot read {file.name}: {error}")) from None
    if len(data) > _LONGEST_LIST:
        raise InputError(f"{file.name} is over {_LONGEST_LIST >> 20} MB: too long for a path list.")
    paths = [line.strip() for line in decoded(data).splitlines()]
    paths = [path for path in paths if path and not path.startswith("#")]
    if not base_url and not all("://" in path for path in paths):
        raise InputError(
            f"{file.name} is a list of paths, not an archive. Say what they are relative to, "
            "as in --base-url https://data.commoncrawl.org/"
        )
    base = storage.absolute(base_url or "")
    uris = [path if "://" in path else f"{base}/{path.lstrip('/')}" for path in paths]
    return [_entry(storage.absolute(uri)) for uri in uris]


def _entry(uri: str) -> SourceFile:
    """A crawl's published archives never change, so only those on a disk are looked at."""
    if storage.is_local(uri) and os.path.isfile(uri):
        return SourceFile(uri, os.stat(uri).st_size, os.stat(uri).st_mtime_ns)
    return SourceFile(uri, 0 if storage.is_local(uri) else _USUAL_ARCHIVE)
