"""Logins, tokens and e-mail addresses, kept out of messages and of quoted text."""

import re
from urllib.parse import unquote

EMAIL_MASK = "***@***"
MAY_BE_PRIVATE = r"@|%40|://|www\.|[?&;][\w-]+="
"""Text without this has nothing to mask. Arrow can search for it too."""

_LOGIN = re.compile(
    r"""(?:(?<=s3://)|(?<=s3[an]://)|(?<=gs://))[^\s/:]*:[^\s@]*@(?:[^\s/?]*@)?  # no port here
    | (?<=://)[^\s/:?\[]*:(?!\d+[/?])[^\s@]*@(?:[^\s/?]*@)?  # a password, not a port
    | (?<=://)[\w.%-]+:(?!\d+\b)[^\s@/]+\ [^\n@/]{1,99}@  # one with a space
    | (?:(?<=http://)|(?<=https://))[^\s/?]+@  # a token alone; Azure writes container@account
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Off the web, a question mark alone is a wildcard or part of a name.
_QUERY = re.compile(
    r"""(?: (https?://[^\s?]*)\? | (://[^\n?]{0,999})\?[^\s=]+= )  # a typed path may have spaces
    (?:(?:(?!,\ (?:line|row)\ \d)[^\n&]){0,99}&[^\s&=]+=)*  # and so may a value
    \S*?(?=[.,:;)'"]*(?!\S))""",
    re.VERBOSE | re.IGNORECASE,
)
_PARAMETER = re.compile(r"((;)|[?&#])(?P<name>[^?&;#=/]*)=(?P<value>(?(2)[^?&;#]*|[^&;#]*))")
_SECRET = re.compile(
    r"(?i:^x-(amz|goog)-|token|signature|passw|secret|credential|session|sessid|(api|access|auth|rl)key|authori[sz]"
    r"|(?<![a-z])(sig|key|pwd|pass|auth|jwt|otp|hmac)(?![a-z]))|[a-z](Sig|Key)(?![a-z])"
)
_PAGE_ID = re.compile("^c?id|id$", re.IGNORECASE)
_EMAIL = re.compile(
    r"[\w.+'%-]{0,63}[\w+-](?:@|%40)(?!\dx\.(?:png|jpe?g|gif|webp|svg))"  # logo@2x.png
    r"(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,24}(?![^\W_])"
)
_TOKEN = re.compile(r"[a-z\d]{16,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}", re.IGNORECASE)
_STREWN = re.compile(r"[a-z](?=[A-Z])|[a-zA-Z](?=\d)|(?<![%\d])\d+(?=[a-zA-Z])|[A-Z]{2}(?=[a-z])")
_WORD = re.compile("[A-Z]?[a-z]{4,}")
_SEGMENT = re.compile(r"(?<=[/=#])[\w.%+-]+")
_ADDRESS_END = ".,:;!?)]>'\""
_LONGEST_ADDRESS = 4000
_may_be_private = re.compile(MAY_BE_PRIVATE).search


def public(message: str) -> str:
    """Without the logins and queries of its URIs."""
    return _QUERY.sub(r"\1\2", _LOGIN.sub("", message))


def public_page(url: str) -> str:
    """A page's query is part of its address, so it loses only the parameters that grant access."""
    url = _LOGIN.sub("", url)
    for found in reversed(list(_PARAMETER.finditer(url))):
        # A value can be another address, with parameters of its own.
        inner = _PARAMETER.finditer(unquote(found["value"]))
        if any(map(_grants_access, (found, *inner))) or _EMAIL.search(found["value"]):
            rest = url[found.end() :]
            url = url[: found.start()] + (found[1] + rest[1:] if rest.startswith("&") else rest)
    return _EMAIL.sub(_mask_email, url) if "@" in url or "%40" in url else url


def _grants_access(parameter: re.Match[str]) -> bool:
    name, value = unquote(parameter["name"]), parameter["value"]
    if name.lower() == "sid":  # a session, or a story's number
        return not value.isdecimal() or len(value) > 9
    # A long id is a page's address, and any other such value a key to it.
    return bool(_SECRET.search(name)) or (_is_token(value) and not _PAGE_ID.search(name))


def public_text(text: str) -> str:
    """Corpus text without e-mail addresses, and without what grants access in its URLs."""
    if not _may_be_private(text):
        return text
    return " ".join(
        _public_word(word) if _may_be_private(word) else word for word in text.split(" ")
    )


def _public_word(word: str) -> str:
    address = word.rstrip(_ADDRESS_END)
    ending = word[len(address) :]
    # What is longer is no address that a reader could use, and would be slow to search.
    address = public_page(address[:_LONGEST_ADDRESS])
    return _SEGMENT.sub(lambda s: "***" if _is_token(s[0]) else s[0], address) + ending or "***"


def _is_token(text: str) -> bool:
    """Long, and with its digits or capitals strewn as in no word, date or slug."""
    if len(text) < 16:
        return False
    is_wordy = len("".join(_WORD.findall(text))) > 0.75 * sum(map(str.isalnum, text))
    is_strewn = len(_STREWN.findall(unquote(text))) >= 3 and not text.islower() and not is_wordy
    return is_strewn or any(not run.isalpha() and not run.isdigit() for run in _TOKEN.findall(text))


def _mask_email(found: re.Match[str]) -> str:
    # The local part may hold an apostrophe, but one before it is a quotation mark.
    return f"'{EMAIL_MASK}" if found[0].startswith("'") else EMAIL_MASK
