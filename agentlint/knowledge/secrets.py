"""Telling credentials from placeholders."""

import json
import re
from base64 import urlsafe_b64decode
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from agentlint.knowledge import load
from agentlint.knowledge.hosts import is_loopback
from agentlint.model.text import Secret
from agentlint.syntax.source import Span

_TOKEN_CHARACTERS = bytes(chr(byte).isalnum() or chr(byte) in "_-" for byte in range(128)).ljust(256, b"\0")
_SHORTEST_TOKEN = b"\1" * 20
_LONGEST_LEAD = 40
"""How far before its long run a token can start."""
_WORD = re.compile(rb"\S+")
_PLAIN = b"abcdefghijklmnopqrstuvwxyz-_"
_SHORTEST_IN_PROSE = 32
_DAY = 24 * 60 * 60
VALUE = r"""[^\s"'`&,;()<>{}\[\]\\]"""
_SCHEME = r"(?i:bearer|basic|token|apikey)"
_NAMED_SHAPES = (
    # `name=value`, `"name": "value"` and `Name: Bearer value`
    rf"""(?<![\w.-])(?P<name>[\w.-]{{2,80}}+)\\?["']?\]?[ \t]{{0,8}}(?>:-|[:=])[ \t]{{0,8}}\\?["']?"""
    rf"(?=(?:{_SCHEME} +)?(?P<value>{VALUE}{{8,512}}+))",
    # Quotes let a password hold any character.
    r"""(?<![\w.-])(?P<name>[\w.-]{2,80}+)["']?[ \t]{0,8}[:=][ \t]{0,8}["'](?P<value>[^\s"'\\]{8,512}+)["']""",
    # `--name value` and `"--name", "value"`
    rf"""(?P<name>--(?<![\w-]--)[\w-]{{2,80}}+)(?:["'],\s{{0,40}}| )["']?(?P<value>(?!-){VALUE}{{8,}}+)""",
    # `/name/value` in a URL
    r"/(?P<name>[\w-]{2,20}+)/(?P<value>[\w-]{20,200}+)",
    rf"(?P<name>Bearer) +(?P<value>{VALUE}{{8,}}+)",
)
_USER = r"""://[^\s/:"']{0,80}+:(?!(?:\d{1,5}|\$\{?\w+\}?)(?:[/?#\s"']|$))"""
_HOST = r"""(?:[\w-]++(?:\.[\w-]++)++|localhost|\[[\da-f:]++\]|\$\{?\w++\}?)(?::[\w${}]++)?+(?![^\s/?#"'`\\,;)])"""
# Each under a piece of text that it cannot match without.
_PASSWORD_SHAPES = (
    # A password may hold `@` and `/`, so it ends at the first `@` that a plausible host follows, or else at the last.
    ("@", rf"""{_USER}(?P<value>[^\s"']{{1,200}}?(?=@{_HOST})|[^\s"']{{1,200}}(?=@))"""),
    ("@", r"https?://(?P<value>[\w-]{20,200}+)(?::[\w-]{0,20}+)?@"),
)
_GAP = r"""(?:\\?["']?,?(?:\s|\\\n){1,40}+(?:- )?)"""
"""Between two words of a command, in a line or in a list."""
_PASSWORD = r"""(?:\\?(?P<quote>["'])(?P<quoted>[^"'\n\\]{1,200}+)\\?(?P=quote)|(?P<value>[^\s"'`;|&\\]{1,200}+))"""
_PRIVATE_KEY = r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s|\\n)*+((?:[A-Za-z0-9+/=\s]|\\n){40,}+)"
REFERENCE = r"[$%<{\[(~/@#]|\.\.?/|[A-Za-z]:[\\/]|[a-z][a-z0-9+]*://|(?:env|file|vault|keychain|arn|os)[:.]"


class Found(NamedTuple):
    start: int
    end: int
    name: str


def find_secrets(text: str, name: str = "") -> list[Found]:
    """The credentials in a string of config. `name` is the key that holds it."""
    tokens = _tokens_in(text, list(_stretches(text.encode("ascii", "replace"))))
    return _merged([*tokens, *_named_value(text, name), *_embedded(text)])


def _merged(overlapping: list[Found]) -> list[Found]:
    found: list[Found] = []
    for each in sorted(overlapping, key=attrgetter("start")):
        if found and each.start < found[-1].end:
            found[-1] = found[-1]._replace(end=max(each.end, found[-1].end))
        else:
            found.append(each)
    return found


def secrets_in(name: str, value: str, at: Span) -> list[Secret]:
    """Facts for a literal that is held under `name`: a keyword argument, a header or an environment variable."""
    return [Secret(at, each.name, value[each.start : each.end]) for each in find_secrets(value, name)]


def secrets_in_path(url: str, at: Span) -> list[Secret]:
    """Parts of a URL's path that look generated, though nothing says that they are credentials."""
    path = re.split(r"[?#]", url)[0].split("/")[3:]
    parts = (
        part for part in path if re.fullmatch(r"[\w=-]{24,200}", part) and part not in (part.lower(), part.upper())
    )
    doubt = "It may be only an identifier."
    return [Secret(at, "key in a URL", part, doubt=doubt) for part in parts if _is_credential(part, "key")]


def doubt_about(value: str, following: str) -> str:
    """Why a credential may open nothing, as a sentence. `following` is the text after it."""
    if host := re.match(r"@([^/\s\"')]+)", following):
        guessable = is_loopback(host[1]) and re.fullmatch(r"[a-z_-]*\d{0,6}", value)
        return "It is a simple password for a service on the same machine." if guessable else ""
    claims = _claims(value)
    if claims.get("role") == "anon" or claims.get("iss") == "supabase-demo":
        return "Its issuer means it to be public."
    issued, expires = claims.get("iat"), claims.get("exp")
    brief = isinstance(issued, int) and isinstance(expires, int) and expires - issued <= _DAY
    return "It was issued for a day or less." if brief else ""


def _claims(token: str) -> dict[str, object]:
    """What a JSON web token says of itself; nothing for any other text."""
    if payload := re.match(r"eyJ[\w-]+\.(eyJ[\w-]{1,4000})\.", token):
        with suppress(ValueError, RecursionError):
            return dict(json.loads(urlsafe_b64decode(f"{payload[1]}==")))
    return {}


def holds_token(data: bytes) -> bool:
    """A quick look at undecoded prose: when this is false, `find_in_prose` finds nothing in it."""
    stretches = b"\n".join(data[start:end] for start, end in _stretches(data)).decode(errors="replace")
    if not stretches:
        return False
    named = _long_run().search(stretches) and _secret_word().search(stretches.lower())
    return bool(named) or b"PRIVATE KEY" in data or any(each.search(stretches) for _, each in _tokens_with(stretches))


def _stretches(data: bytes) -> Iterator[tuple[int, int]]:
    """Trying every pattern at every offset is slow, so only words that could be generated are searched."""
    shape, position, searched = data.translate(_TOKEN_CHARACTERS) + b"\0", 0, 0
    while (run := shape.find(_SHORTEST_TOKEN, position)) >= 0:
        position = shape.find(0, run)
        if len(data[run:position].translate(None, _PLAIN)) > 4 and (word := _WORD.match(data, run)):
            yield max(searched, run - _LONGEST_LEAD), word.end()
            position = searched = word.end()


def _tokens_in(text: str, stretches: list[tuple[int, int]]) -> Iterator[Found]:
    for kind, pattern in _tokens_with("\n".join(text[start:end] for start, end in stretches)) if stretches else ():
        for start, end in stretches:
            matches = pattern.finditer(text, start, end)
            yield from (Found(*match.span(), kind) for match in matches if not _is_placeholder(match[0]))
    if "PRIVATE KEY" in text:
        for match in re.finditer(_PRIVATE_KEY, text):
            yield Found(match.start(1), match.start(1) + len(match[1].rstrip()), "private key")


def find_in_prose(text: str) -> list[Found]:
    """Documents are full of made-up tokens, and of web tokens that show a format."""
    stretches = list(_stretches(text.encode("ascii", "replace")))
    named = (each for start, end in stretches for each in _named_in_prose(text, start, end))
    found = _merged([*_tokens_in(text, stretches), *named])
    return [each for each in found if not _is_illustration(text[each.start : each.end].lower())]


def _is_illustration(token: str) -> bool:
    counting = re.sub(r"[^a-z]", "", token) + " " + re.sub(r"\D", "", token)
    return token.startswith(("eyj", "0x")) or any(each in counting for each in load("secrets")["sequences"])


def _named_in_prose(text: str, start: int, end: int) -> Iterator[Found]:
    """Only a long generated value counts, and only under a name that is used for nothing else."""
    if _long_run().search(text, start, end) and _secret_word().search(text[start:end].lower()):
        for first, last, name in _embedded(text[start:end]):
            if re.fullmatch(load("secrets")["prose_names"], name) and _long_run().search(
                text, start + first, start + last
            ):
                yield Found(start + first, start + last, name)


def is_unguessable(value: str) -> bool:
    """Whether a secret is long and generated, so that a hash of it gives nothing away."""
    return len(value) >= 24 and len(set(value)) >= 10 and looks_random(value)


def passwords_in(text: str) -> Iterator[Found]:
    """Whatever stands where a URL or a command takes a password, however plain it looks."""
    for shape in [shape for mark, shape in _password_shapes() if mark in text]:
        for match in re.finditer(shape, text):
            group = "quoted" if match.groupdict().get("quoted") else "value"
            if not is_variable(match[group]):
                yield Found(*match.span(group), "password")


def is_variable(value: str) -> bool:
    return bool(re.match(r"\$[A-Za-z_{(]|%\w+%|[<{]|\*+$", value))


@cache
def _password_shapes() -> list[tuple[str, str]]:
    shapes = list(_PASSWORD_SHAPES)
    for row in load("secrets")["password_flags"]:
        gap = "(?![\"'][,\\s\\]])" if row.get("attached") else rf"(?:{_GAP}|=)?+"
        password = rf"""(?<=[\s"'])(?:{row["flag"]}){gap}(?!-){row.get("after", "")}{_PASSWORD}"""
        arguments = row.get("before", r"(?:[^\n|;&]|(?<=[,\[\\])\n|\n(?= *(?:- |args:))){0,300}?")
        shapes += [(program, rf"{program}(?<![a-z]{program})\b{arguments}{password}") for program in row["programs"]]
    return shapes


def _tokens_with(text: str) -> Iterator[tuple[str, re.Pattern[str]]]:
    """The kinds of token whose mark is in the text."""
    for kind, (mark, pattern) in load("secrets")["tokens"].items():
        if mark in text:
            yield kind, re.compile(rf"(?<![A-Za-z0-9_-])(?:{pattern})")


@cache
def _long_run() -> re.Pattern[str]:
    return re.compile(f"(?<![A-Za-z0-9])[A-Za-z0-9]{{{_SHORTEST_IN_PROSE}}}")


@cache
def _secret_word() -> re.Pattern[str]:
    return re.compile(f"(?:{'|'.join(load('secrets')['names'])})(?![a-z])")


def _named_value(text: str, name: str) -> Iterator[Found]:
    """The value itself, the default of a variable, or what a helper command prints."""
    before = rf"\s*(?:{_SCHEME} +)?(?:\$\{{\w+:-|(?:echo|printf) [\"']?)?+"
    match = names_a_secret(name) and re.fullmatch(rf"{before}(\S{{8,}}?)[\"'}}]?\s*", text)
    if match and _is_credential(match[1], name):
        yield Found(*match.span(1), name)


def _embedded(text: str) -> Iterator[Found]:
    named = _NAMED_SHAPES if _secret_word().search(text.lower()) else ()
    yield from (each for each in passwords_in(text) if _is_credential(text[each.start : each.end], each.name))
    for shape in named:
        judged = 0
        for match in re.finditer(shape, text):
            name = match["name"]
            called = text.startswith(("(", "["), match.end("value"))
            if match.start() >= judged and names_a_secret(name) and not called:
                judged = match.end("value")
                if _is_credential(match["value"], name):
                    yield Found(*match.span("value"), name)


@cache
def names_a_secret(name: str) -> bool:
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower())
    words = words[:-1] if words[-1:] == ["helper"] else words
    data = load("secrets")
    if not words or any(word in data["public_names"] for word in words):
        return False
    return any(words[-1] == each or (len(each) > 4 and words[-1].endswith(each)) for each in [*data["names"], "apikey"])


def _is_placeholder(value: str) -> bool:
    lowered = value.lower()
    return len(set(lowered[-16:])) < 4 or any(mark in lowered for mark in load("secrets")["placeholders"])


def _is_credential(value: str, name: str) -> bool:
    """Whether a value under a credential's name is one, and not a reference, a placeholder or a plain word."""
    if (
        len(value) < 4
        or re.match(REFERENCE, value)
        or "${" in value
        or "$(" in value
        or "{{" in value
        or _is_placeholder(value)
    ):
        return False
    if re.search(r"\.(json|pem|key|txt|p12|env|ya?ml)$", value) or re.fullmatch(r"[A-Z][A-Z0-9]*(_[A-Z0-9]+)+", value):
        return False
    if re.search(r"pass|pwd", name, re.IGNORECASE):
        return not re.fullmatch(r"[A-Za-z]{1,15}([_./|-][A-Za-z]+)*[.:]?|[\d.]+", value) or looks_random(value)
    return len(value) >= 12 and looks_random(value)


def looks_random(value: str) -> bool:
    """Generated text keeps changing between digits, capitals and small letters. Words and identifiers do not."""
    if re.fullmatch(r"[0-9a-fA-F-]{20,}", value):
        return True
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", value)
    return len(runs) - len(re.findall(r"[A-Za-z0-9]+", value)) >= 3 and sum(map(len, runs)) / len(runs) < 4.2
