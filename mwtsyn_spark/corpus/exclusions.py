"""What lies in a corpus's folder and is no part of the corpus."""

import re
from collections.abc import Callable, Collection
from fnmatch import fnmatchcase
from functools import cache

from mwtsyn_spark.corpus.documents import Reason
from mwtsyn_spark.io import seals
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.store import claims, runs

# A corpus may have its own `train` or `decisions` folder. Our `train` is a link into `runs`.
OUTPUT_PARTS = re.compile(
    r"(tables|runs|concept-ids|\.?(latest|grid)(\.json)?|\.?train\.json|\.train"
    r"|decisions/\d{8}T[\w.-]+\.parquet)(\.\w+\.tmp)?(/|$)"
)
_RUN = re.compile(f"{runs.RUN_ID.pattern}|{claims.JOB.pattern}")
_NAMES = {
    Reason.BOOKKEEPING: re.compile(
        r"_(SUCCESS|temporary|(common_|spark_)?metadata|delta_log|(started|committed)_\w+)"
        r"|.*(\.crc|\._COPYING_|_\$folder\$)|__MACOSX|Thumbs\.db|desktop\.ini",
        re.S,
    ),
    Reason.HIDDEN: re.compile(r"\..*", re.S),
    Reason.BACKUP: re.compile(r".*(~|\.bak|\.orig|\.sw[op])|#.*#|~\$.*", re.I | re.S),
}
# How each export, report, download of decisions and model begins, even once edited.
_EXPORT = re.compile(
    r"""\#\ Written\ by\ mwtsyn
    | \{\s*"synonyms_set"
    | \{\s*"format":\ \d+,\s*"(trained_on|checksum)"
    | @prefix\ skos:.{0,9999}?(Synonyms\ found\ by\ mwtsyn|:\ (accepted|not\ reviewed).{0,20}"@en)
    | <\?xml.{0,500}?<p>Synonyms\ found\ by\ mwtsyn
    | <!doctype\ html>.{0,900}?<title>mwtsyn\ report
    | "?term\W{1,3}candidate\W{1,3}decision\b
    """,
    re.VERBOSE | re.DOTALL,
)

Listing = Callable[[str], Collection[str]]
"""The names in a folder."""


def is_export(head: str) -> bool:
    return bool(_EXPORT.match(head) or seals.SEAL.search(head[:2000].encode()))


class Exclusions:
    """For one input. What the input names, even with a wildcard as in *.bak, is not excluded."""

    def __init__(self, top: str, pattern: str, listing: Listing) -> None:
        """`top` is the input up to its first wildcard, and `pattern` is the rest."""
        self._top, self._parts, self._names = top, pattern.split("/"), cache(listing)
        self.find = cache(self._find)
        self._table_format = cache(self._find_table_format)

    def _find(self, path: str) -> tuple[str, Reason] | None:
        """The outermost file or folder that is excluded on the way to this path, and why."""
        if len(path) <= len(self._top):
            return None
        folder, _, name = path.rpartition("/")
        if outer := self.find(folder):
            return outer
        reason = _reason(name)
        if reason and not any(_reason(p) == reason and fnmatchcase(name, p) for p in self._parts):
            return path, reason
        return (path, Reason.OURS) if self._is_other_output(folder, name) else None

    def _is_other_output(self, folder: str, name: str) -> bool:
        above, _, folder_name = folder.rpartition("/")
        if folder_name == "decisions" and OUTPUT_PARTS.match(f"decisions/{name}"):
            folder = above
        elif not OUTPUT_PARTS.match(name):
            return False
        return any(map(_RUN.fullmatch, self._names(f"{folder}/runs")))

    def refuse_versioned_table(self, file: str) -> None:
        """The Parquet files of such a table still hold the rows that were deleted from it."""
        if file.endswith(".parquet") and (found := self._table_format(file.rpartition("/")[0])):
            folder, kind = found
            raise InputError(
                f"{folder} is a table of {kind.capitalize()}, whose files still hold its deleted "
                "rows. Write its current version as plain Parquet, and give that: "
                f'spark.read.format("{kind}").load(TABLE).write.parquet(FOLDER)'
            )

    def _find_table_format(self, folder: str) -> tuple[str, str] | None:
        # Above the input too, which may be one partition.
        if not folder.rpartition("://")[2] or folder.endswith(":/"):
            return None
        if self._names(f"{folder}/_delta_log"):
            return folder, "delta"
        if self._names(f"{folder}/.hoodie"):
            return folder, "hudi"
        if any(name.endswith(".metadata.json") for name in self._names(f"{folder}/metadata")):
            return folder, "iceberg"
        return self._table_format(folder.rpartition("/")[0])


def _reason(name: str) -> Reason | None:
    return next((reason for reason, names in _NAMES.items() if names.fullmatch(name)), None)
