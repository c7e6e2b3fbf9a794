"""Paths and URIs: the same calls on the driver and in workers."""

import os
import re
import shutil
import uuid
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from stat import S_IRWXG, S_ISDIR
from typing import BinaryIO, NamedTuple, cast
from urllib.parse import quote, unquote

import pyarrow as pa
from pyarrow import fs

from mwtsyn_spark.io import hadoop, web
from mwtsyn_spark.io.errors import InputError, cannot

Location = str | os.PathLike[str]
Locations = Location | Sequence[Location]

_S3 = re.compile(r"s3[an]?://")


class Entry(NamedTuple):
    name: str
    is_folder: bool
    size: int
    modified: float


def absolute(location: Location) -> str:
    """A URI as it is, a local path made absolute."""
    text = os.fspath(location)
    if text.startswith("file:"):
        return os.path.abspath(unquote(re.sub(r"^file:(//(localhost)?)?", "", text)))
    if is_web(text):  # with a space, the rest would not be known for part of a URL, and masked
        text = re.sub(r"\s", lambda space: quote(space[0]), text.strip())
    return text.rstrip("/") if "://" in text else os.path.abspath(os.path.expanduser(text))


def several(locations: Locations | None) -> list[Location]:
    if isinstance(locations, str | os.PathLike):
        return [locations]
    return list(locations or ())


def is_local(location: Location) -> bool:
    return "://" not in absolute(location)


def is_web(location: str) -> bool:
    return location.startswith(("http://", "https://"))


def open_file(uri: str) -> BinaryIO:
    """For reading. Only a file on the web cannot seek."""
    if is_web(uri):
        return web.open_url(uri)
    if is_local(uri):
        return open(uri, "rb")
    system, path = resolve(uri)
    return cast(BinaryIO, system.open_input_file(path))


def resolve(location: Location) -> tuple[fs.FileSystem, str]:
    """In a job, Hadoop's connector for the scheme if there is one. Otherwise Arrow's own."""
    uri = absolute(location)
    if is_local(uri):
        return fs.LocalFileSystem(), uri
    with cannot(f"reach {uri}", pa.ArrowException):
        return hadoop.connect(uri) or _through_arrow(uri)


def info(location: Location) -> fs.FileInfo:
    system, path = resolve(location)
    return system.get_file_info(path)


def _through_arrow(uri: str) -> tuple[fs.FileSystem, str]:
    region = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
    endpoint = os.environ.get("AWS_ENDPOINT_URL")
    if _S3.match(uri) and "@" not in uri.split("/")[2] and (region or endpoint):
        return _s3(region or "us-east-1", endpoint), _S3.sub("", uri, 1)
    system, path = fs.FileSystem.from_uri(quote(_S3.sub("s3://", uri, 1), safe=":/@?=&%"))
    return system, path


@cache
def _s3(region: str, endpoint: str | None) -> fs.FileSystem:
    return fs.S3FileSystem(region=region, endpoint_override=endpoint)


def read(location: Location) -> bytes:
    with open_file(absolute(location)) as file:
        return bytes(file.read())


def read_input(location: Location) -> bytes:
    """A small file that the user named."""
    with cannot(f"read {location}"), suppress(FileNotFoundError):
        return web.read_file(uri) if is_web(uri := absolute(location)) else read(location)
    raise InputError(f"No such file: {location}")


def write(location: Location, data: bytes, like: Location | None = None) -> None:
    """All or nothing: a rename on a disk, one whole-object write on an object store.

    It gets the permissions of the file that it replaces, or of `like`.
    """
    system, path = resolve(location)
    if not is_local(location):
        with system.open_output_stream(path, compression=None) as stream:
            stream.write(data)
        return
    os.makedirs(os.path.dirname(path), exist_ok=True)
    draft = f"{path}.{uuid.uuid4().hex}.tmp"
    try:
        with open(draft, "wb") as file:
            _keep_access(os.fspath(like or path), draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        remove(draft)


def _keep_access(path: str, draft: str) -> None:
    """Whoever could read the old file can read the new one, and nobody else."""
    with suppress(FileNotFoundError):
        old = os.stat(path)
        shutil.copystat(path, draft)
        os.utime(draft)
        with suppress(PermissionError):  # only root can give a file away
            os.chown(draft, old.st_uid, -1)
        try:
            os.chown(draft, -1, old.st_gid)
        except PermissionError:
            os.chmod(draft, old.st_mode & ~S_IRWXG)


def entries(folder: str) -> list[Entry]:
    """Empty if there is no such folder. On a disk, links are not followed."""
    found = []
    if is_local(folder):
        with suppress(FileNotFoundError, NotADirectoryError):
            for name in os.listdir(folder):
                with suppress(FileNotFoundError):
                    stat = os.lstat(f"{folder}/{name}")
                    found.append(Entry(name, S_ISDIR(stat.st_mode), stat.st_size, stat.st_mtime))
        return found
    system, path = resolve(folder)
    return [
        Entry(info.base_name, not info.is_file, info.size or 0, (info.mtime_ns or 0) / 1e9)
        for info in system.get_file_info(fs.FileSelector(path, allow_not_found=True))
    ]


def remove(location: str) -> None:
    """A file, a link, or a folder with all that is in it. It need not exist."""
    system, path = resolve(location)
    with suppress(FileNotFoundError):
        if is_local(location) and (os.path.islink(path) or not os.path.isdir(path)):
            os.remove(path)
        elif system.get_file_info(path).type == fs.FileType.Directory:
            system.delete_dir(path)
        else:
            system.delete_file(path)


def remove_empty(folder: str) -> None:
    if is_local(folder):
        with suppress(OSError):
            os.rmdir(folder)
    elif not entries(folder):
        remove(folder)
