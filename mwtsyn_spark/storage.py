"""Paths and URIs, through pyarrow's file systems: the same calls on the driver and in workers."""

import os
import uuid

from pyarrow import fs

from mwtsyn_spark.errors import InputError

Location = str | os.PathLike[str]


def absolute(location: Location) -> str:
    """A URI as it is, a local path made absolute."""
    text = os.fspath(location)
    if text.startswith("file:"):
        return str(fs.FileSystem.from_uri(text)[1])
    return text.rstrip("/") if "://" in text else os.path.abspath(os.path.expanduser(text))


def is_local(location: Location) -> bool:
    return "://" not in absolute(location)


def resolve(location: Location) -> tuple[fs.FileSystem, str]:
    text = absolute(location)
    return (fs.LocalFileSystem(), text) if is_local(text) else fs.FileSystem.from_uri(text)


def read(location: Location) -> bytes:
    system, path = resolve(location)
    with system.open_input_stream(path, compression=None) as stream:
        return bytes(stream.read())


def read_input(location: Location) -> bytes:
    """A small file that the user named."""
    try:
        return read(location)
    except FileNotFoundError:
        raise InputError(f"No such file: {location}") from None
    except OSError as error:
        raise InputError(f"Cannot read {location}: {error}") from None


def write(location: Location, data: bytes) -> None:
    """All or nothing: a rename on a disk, one whole-object write on an object store."""
    system, path = resolve(location)
    draft = f"{path}.{uuid.uuid4().hex}.tmp" if is_local(location) else path
    system.create_dir(os.path.dirname(path))
    with system.open_output_stream(draft, compression=None) as stream:
        stream.write(data)
    if draft != path:
        system.move(draft, path)
