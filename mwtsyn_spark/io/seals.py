"""A checksum inside each file that we write, which tells that nobody has edited it since."""

import hashlib
import itertools
import re

PLACE = "mwtsyn-checksum-" + "0" * 16
"""A writer puts this where its format allows a remark."""
BLANK_PLACE = "\n" + " " * 64
"""Or this at the end, where it allows none. The checksum is then written in spaces and tabs."""

SEAL = re.compile(rb"mwtsyn-checksum-[0-9a-f]{16}")
_BLANKS = str.maketrans("01", " \t")


def sealed(data: bytes) -> bytes:
    digest = hashlib.sha256(data).hexdigest()[:16]
    if data.endswith(BLANK_PLACE.encode()):
        return data[:-64] + f"{int(digest, 16):064b}".translate(_BLANKS).encode()
    return data.replace(PLACE.encode(), (PLACE[:-16] + digest).encode(), 1)


def is_intact(data: bytes) -> bool:
    # Corpus text may quote a seal before ours.
    seals = itertools.islice(SEAL.finditer(data), 5)
    drafts = (data[: seal.start()] + PLACE.encode() + data[seal.end() :] for seal in seals)
    blanked = data[: -len(BLANK_PLACE)] + BLANK_PLACE.encode()
    return any(sealed(draft) == data for draft in itertools.chain(drafts, [blanked]))
