"""The files behind the user's paths, folders, globs and URIs."""

import glob
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pyarrow import fs

from mwtsyn_spark import storage
from mwtsyn_spark.errors import InputError


@dataclass(frozen=True, order=True)
class SourceFile:
    uri: str
    size: int
    modified: int


def list_files(inputs: Iterable[storage.Location], output: str) -> list[SourceFile]:
    """Every file, hidden ones too, except our own output."""
    names = [str(name) for name in inputs]
    found = {file for name in names for file in _expand(name)}
    files = sorted(file for file in found if not file.uri.startswith(f"{output}/"))
    if not files:
        raise InputError(f"There are no files in {', '.join(names) or 'the input'}.")
    return files


def _expand(name: str) -> Iterator[SourceFile]:
    uri = storage.absolute(name)
    system, path = storage.resolve(uri)
    paths = [path]
    if system.get_file_info(path).type == fs.FileType.NotFound:
        paths = glob.glob(path, recursive=True) if storage.is_local(uri) else []
    if not paths:
        raise InputError(f"No such file or folder: {name}")
    for info in system.get_file_info(paths):
        is_folder = info.type == fs.FileType.Directory
        inside = (
            system.get_file_info(fs.FileSelector(info.path, recursive=True))
            if is_folder
            else [info]
        )
        for file in inside:
            if file.type != fs.FileType.Directory:
                yield SourceFile(
                    uri.removesuffix(path) + file.path, file.size or 0, file.mtime_ns or 0
                )
