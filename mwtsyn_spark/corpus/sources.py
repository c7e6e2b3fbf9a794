"""The files behind the user's paths, folders, globs, URIs and path lists."""

import glob
import os
import re
import stat
import uuid
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import xxhash
from pyarrow import fs

from mwtsyn_spark.corpus.documents import Reason, Skipped
from mwtsyn_spark.corpus.exclusions import OUTPUT_PARTS, Exclusions
from mwtsyn_spark.corpus.streams import Source, decompressed
from mwtsyn_spark.io import locations, web
from mwtsyn_spark.io.decoding import decoded
from mwtsyn_spark.io.errors import InputError, cannot
from mwtsyn_spark.io.masking import public
from mwtsyn_spark.text.characters import text_hash

_ARCHIVE = re.compile(r"\S+\.(warc|wet|jsonl?|parquet)(\.(gz|bz2|xz|zst))?")
_VERSION_CONTROL = (".git", ".hg", ".svn")
_LONGEST_LIST = 64 << 20
_USUAL_ARCHIVE = 64 << 20
"""Stands for the size of a file on the web, which would take a request to learn."""


@dataclass(frozen=True)
class SourceFile:
    uri: str
    size: int = 0
    modified: int = 0
    skipped: Reason | None = None
    """Why it is not to be read."""
    stamp: str = ""
    """On the web, in place of a size and a time."""
    stored: int | None = field(default=None, compare=False)
    """Its bytes, where `size`, which is what there is to read, does not give them."""

    @property
    def name(self) -> str:
        """As tables and messages show it."""
        return os.fsencode(public(self.uri)).decode(errors="backslashreplace")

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
        return text_hash(repr(facts))


def list_files(
    inputs: Iterable[locations.Location],
    output: str,
    base_url: str | None = None,
    lists: Collection[locations.Location] = (),
) -> list[SourceFile]:
    """Every file but our own output. A skipped folder is one entry, and so is each of `lists`."""
    names = [os.fspath(name) for name in inputs]
    found: dict[str, SourceFile] = {}
    for file in (file for name in names for file in _expand(name, output, base_url)):
        # One input may name what another would skip.
        if not file.skipped or file.identity not in found:
            found[file.identity] = file
    if not found:
        raise InputError(f"There are no files in {', '.join(names) or 'the input'}.")
    given = set(map(_real, lists)) - set(map(_real, names))
    given_names = {os.path.basename(locations.absolute(path)) for path in [*lists, *given]}
    return [
        SourceFile(file.uri, skipped=Reason.LIST, stored=listed_bytes([file]))
        if os.path.basename(file.uri) in given_names and _real(file.uri) in given
        else file
        for file in sorted(found.values(), key=lambda file: file.uri)
    ]


def listed_bytes(files: Iterable[SourceFile]) -> int:
    """Skipped files count too, so that the sum does not depend on what a release can read."""
    return sum(file.size if file.stored is None else file.stored for file in files)


def _real(location: locations.Location) -> str:
    path = locations.absolute(location)
    return os.path.realpath(path) if locations.is_local(path) else path


def is_path_list(head: str) -> bool:
    paths = _paths(head[:20_000].splitlines()[:20])
    return bool(paths) and all(map(_ARCHIVE.fullmatch, paths))


def _paths(lines: list[str]) -> list[str]:
    return [line for line in map(str.strip, lines) if line and not line.startswith("#")]


def _expand(name: str, output: str, base_url: str | None) -> Iterator[SourceFile]:
    if not name.strip():
        raise InputError("An input path is empty.")
    uri = locations.absolute(name)
    matches = _on_disk(uri, output) if locations.is_local(uri) else _remote(uri, output)
    if matches is None:
        raise InputError(f"No such file or folder: {name}")
    for file in matches:
        # A list found in a folder usually lies beside the archives that it names.
        may_be_list = file.uri == uri and (base_url or "paths" in uri.rpartition("/")[2])
        yield from (may_be_list and _listed(file, base_url)) or [file]


def _is_output(path: str, root: str, output: str) -> bool:
    """A corpus may itself lie in the output folder, beside the tables."""
    is_inside, corpus_is_inside = (f"{p}/".startswith(f"{output}/") for p in (path, root))
    return is_inside and (not corpus_is_inside or bool(OUTPUT_PARTS.match(path, len(output) + 1)))


def _on_disk(path: str, output: str) -> list[SourceFile] | None:
    is_there = os.path.exists(path)
    roots = [path] if is_there else glob.glob(path, recursive=True, include_hidden=True)
    exclusions = _exclusions(path, is_pattern=not is_there)
    output, top, seen = _real(output), os.path.realpath(path), set()
    # Walked last, or a link to a hidden folder would find it already seen.
    excluded: list[str] = []

    def walk(path: str, is_excluded: bool = False) -> Iterator[SourceFile]:
        real = os.path.realpath(path)
        if real in seen or _is_output(real, top, output):
            return
        if not is_excluded and exclusions.find(path):
            excluded.append(path)
            return
        try:
            status = os.stat(path)
            if stat.S_ISREG(status.st_mode):
                yield SourceFile(path, status.st_size, status.st_mtime_ns)
            elif not stat.S_ISDIR(status.st_mode) or os.path.basename(path) in _VERSION_CONTROL:
                yield SourceFile(path, skipped=Reason.NOT_A_FILE)
            else:
                seen.add(real)  # links can form a loop
                for child in sorted(os.listdir(path)):
                    yield from walk(os.path.join(path, child), is_excluded)
        except OSError:
            yield SourceFile(path)  # reading it will fail too, and say why

    files = [file for root in sorted(roots) for file in walk(root.rstrip("/"))]
    files += [file for path in excluded for file in walk(path, is_excluded=True)]
    return _sifted(files, exclusions) if roots else None


def _remote(uri: str, output: str) -> list[SourceFile] | None:
    if locations.is_web(uri):
        return [_on_the_web(uri)]
    with cannot(f"read {uri}"):
        found = _inside(uri)
        is_pattern = found is None and glob.has_magic(uri)
        if is_pattern:
            pattern = re.compile(f"{_glob_pattern(uri)}(/.*)?")
            within = _inside(_before_wildcards(uri)) or []
            found = [file for file in within if pattern.fullmatch(file.uri)] or None
    files = [file for file in found or [] if not _is_output(file.uri, uri, output)]
    return found and _sifted(files, _exclusions(uri, is_pattern))


def _on_the_web(url: str) -> SourceFile:
    version = web.version(url)
    length = version.length or "" if version else "0"
    # With nothing to tell a change by, every run reads it again.
    stamp = repr(version) if version and any(version) else uuid.uuid4().hex
    stored = int(length) if length.isdecimal() else None
    return SourceFile(url, _USUAL_ARCHIVE, stamp=stamp, stored=stored)


def _exclusions(uri: str, is_pattern: bool) -> Exclusions:
    def names(folder: str) -> list[str]:
        try:
            return [entry.name for entry in locations.entries(folder)]
        except OSError:  # a folder above the input need not be ours to list
            return []

    top = _before_wildcards(uri) if is_pattern else uri
    return Exclusions(top, uri.removeprefix(top), names)


def _sifted(files: list[SourceFile], exclusions: Exclusions) -> list[SourceFile]:
    """With one entry in place of all the files of an excluded folder."""
    kept = []
    excluded: Counter[tuple[str, Reason]] = Counter()
    for file in dict.fromkeys(files):
        if place := exclusions.find(file.uri):
            excluded[place] += file.size
        else:
            exclusions.refuse_versioned_table(file.uri)
            kept.append(file)
    # Without a size or a time, so that a change in it is no change in the corpus.
    return kept + [SourceFile(uri, skipped=why, stored=n) for (uri, why), n in excluded.items()]


def _before_wildcards(pattern: str) -> str:
    return re.split(r"[*?[]", pattern)[0].rpartition("/")[0]


def _inside(uri: str) -> list[SourceFile] | None:
    system, path = locations.resolve(uri)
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
    with cannot(f"read {file.name}", Skipped), locations.open_file(file.uri) as stored:
        stream = decompressed(Source(stored), _LONGEST_LIST)
        if not is_path_list(decoded(stream.peek())):
            return []
        data = stream.read(_LONGEST_LIST + 1)
    if len(data) > _LONGEST_LIST:
        raise InputError(f"{file.name} is over {_LONGEST_LIST >> 20} MB: too long for a path list.")
    paths = _paths(decoded(data).splitlines())
    if not base_url and not all("://" in path for path in paths):
        raise InputError(
            f"{file.name} is a list of paths, not an archive. Say what they are relative to, "
            "as in --base-url https://data.commoncrawl.org/"
        )
    base = locations.absolute(base_url or "")
    uris = [path if "://" in path else f"{base}/{path.lstrip('/')}" for path in paths]
    return _entries([locations.absolute(uri) for uri in uris])


def _entries(uris: list[str]) -> list[SourceFile]:
    """A crawl's published archives never change, and asking for each would burden its server."""
    listable = (uri for uri in uris if not locations.is_local(uri) and not locations.is_web(uri))
    stamps: dict[str, str] = {}
    for folder in {uri.rpartition("/")[0] for uri in listable}:
        with suppress(OSError):  # reading its files will fail too, and say why
            stamps |= {f"{folder}/{entry.name}": repr(entry) for entry in locations.entries(folder)}

    def entry(uri: str) -> SourceFile:
        if not locations.is_local(uri):
            return SourceFile(uri, _USUAL_ARCHIVE, stamp=stamps.get(uri, ""))
        status = os.stat(uri) if os.path.isfile(uri) else None
        return SourceFile(uri, status.st_size, status.st_mtime_ns) if status else SourceFile(uri)

    return list(map(entry, uris))
