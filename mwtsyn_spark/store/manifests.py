"""A manifest, read so that any fault in it is one message."""

import json
from typing import Any, NoReturn

from mwtsyn_spark.io import locations
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.store.schemas import FORMAT_VERSION

JOBS = ("latest", "grid", "train")
"""The names that runs are published under."""

_TYPES: dict[str, Any] = {
    "format_version": int,
    "run_id": str,
    "job": str,
    "previous": str | None,
    "finished": str,
    "tables": dict,
    "stages": list,
    "files": list,
}


class DamagedManifest(InputError, KeyError):
    __str__ = Exception.__str__  # KeyError would put the message in quotes


class _Entries(dict[str, Any]):
    location = ""

    def __missing__(self, key: str) -> NoReturn:
        raise _damaged(self.location, f"it has no `{key}`")


def read(location: str) -> dict[str, Any] | None:
    """None if there is no such file."""

    def entries(found: dict[str, Any]) -> _Entries:
        made = _Entries(found)
        made.location = location
        return made

    try:
        manifest = json.loads(locations.read(location), object_hook=entries)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(f"Cannot read {location}: {error}") from None
    except ValueError:
        raise _damaged(location, "it is not JSON") from None
    if not isinstance(manifest, dict):
        raise _damaged(location, "it is not a JSON object")
    if isinstance(version := manifest["format_version"], int) and version > FORMAT_VERSION:
        raise InputError(
            f"{location} is in format {version}, and this release reads up to {FORMAT_VERSION}. "
            "Upgrade mwtsyn."
        )
    for key, kind in (_TYPES | dict.fromkeys(("settings", "counts", "thesaurus"), dict)).items():
        if key in manifest and not isinstance(manifest[key], kind):
            raise _damaged(location, f"its `{key}` is {manifest[key]!r:.40}")
    return manifest


def is_complete(manifest: dict[str, Any]) -> bool:
    """Enough to tell which tables its run uses, and when it may go."""
    return manifest.keys() >= _TYPES.keys()


def _damaged(location: str, how: str) -> DamagedManifest:
    return DamagedManifest(
        f"{location} is not a manifest as mwtsyn wrote it: {how}. Go back to a kept run with "
        "`mwtsyn rollback OUT RUN`, or delete it (of a link, its target) and run again."
    )
