"""The hosts, variables and credential files that a script or a command line names. This is a search of its text."""

import re
from typing import NamedTuple

from agentlint.knowledge import load
from agentlint.knowledge.hosts import is_loopback

LOOPBACK = "localhost"
_COMMENT = re.compile(r"^[ \t]*(?:#|//|/\*|\* |REM ).*", re.MULTILINE)
_MESSAGE = re.compile(r"^[ \t]*echo (?:[^\n$`|;&]|\$(?!\()|&2)*$", re.MULTILINE)
_IMPORT = re.compile(r"""^[ \t]*(?:from|import) [\w., ]+|["']\.{1,2}/[\w./-]+["']""", re.MULTILINE)
_FETCHES = r"\b(?:curl|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod) "
_URL = re.compile(r"\b(?:https?|wss?)://(?:[^\s/\"'`]{0,200}@)?([\w.-]{1,253})")


class Mentions(NamedTuple):
    hosts: tuple[str, ...]
    variables: tuple[str, ...]
    credential_files: tuple[str, ...]
    signs: tuple[str, ...]
    """What it may do: "use the network"."""
    words: tuple[str, ...]
    """All that could be a file's name."""
    modules: tuple[str, ...]
    """The words of its Python imports and relative paths."""


def mentions(text: str, *, shell: bool) -> Mentions:
    """`shell` says that `$NAME` reads a variable. Comments, and lines that only print, are left out."""
    known, text = load("inspection"), _COMMENT.sub("", text)
    acting = _MESSAGE.sub("", text) if shell else text
    variables = [next(filter(None, groups)) for groups in re.findall(known["variable_reads"], text)]
    variables += _shell_variables(text) if shell else []
    return Mentions(
        _hosts(acting),
        tuple(name for name in dict.fromkeys(variables) if not re.fullmatch(known["ordinary_variables"], name)),
        tuple(dict.fromkeys(re.findall(known["credential_files"], text))),
        tuple(sign for sign, pattern in known["signs"].items() if re.search(pattern, acting)),
        tuple(dict.fromkeys(re.findall(r"[\w.-]+", acting))),
        tuple(dict.fromkeys(re.findall(r"[\w-]+", " ".join(_IMPORT.findall(text))))),
    )


def prompt_mentions(text: str) -> Mentions:
    """Only the hosts on a line with a download command, and credential files: prose names much that it never uses."""
    commands = "\n".join(line for line in text.replace("\\\n", " ").split("\n") if re.search(_FETCHES, line))
    files = (name for name in re.findall(load("inspection")["credential_files"], text) if not name.startswith(".env"))
    return Mentions(_hosts(commands), (), tuple(dict.fromkeys(files)), (), (), ())


def _hosts(text: str) -> tuple[str, ...]:
    hosts = (host.lower().strip(".") for host in _URL.findall(text))
    named = (LOOPBACK if is_loopback(host) else host for host in hosts if "." in host or host == LOOPBACK)
    return tuple(host for host in dict.fromkeys(named) if not re.fullmatch(load("inspection")["inert_hosts"], host))


def is_secret(variable: str) -> bool:
    return bool(re.search(load("inspection")["secret_variables"], variable))


def _shell_variables(text: str) -> list[str]:
    """Those in capitals that are read before the script sets them. `A=${A:-x}` reads before it sets."""
    first_set: dict[str, int] = {}
    for match in re.finditer(r"\b([A-Z]\w*)(?:\+?=(?![\"']?\$\{?\1\b)| in\b)|\bread(?: -\w+)* ([A-Z]\w*)", text):
        first_set.setdefault(match[1] or match[2], match.start())
    reads = re.finditer(r"\$\{?([A-Z][A-Z0-9_]+)\b", text)
    return [read[1] for read in reads if read.start() < first_set.get(read[1], len(text))]
