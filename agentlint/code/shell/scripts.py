"""Which of a call's words are scripts, and in what language."""

import base64
import posixpath
import re
from contextlib import suppress
from functools import cache

from agentlint.code.shell.calls import Call, unwrap
from agentlint.knowledge import load
from agentlint.knowledge.commands import is_one_of, program_name
from agentlint.syntax.shell import Command, Token
from agentlint.syntax.source import Source

POWERSHELL = ("pwsh", "powershell", "iex", "invoke-expression")


def language_of(call: Call, source: Source) -> str:
    """By the interpreter that is called, the script's first line, or its name. A shell runs what says nothing."""
    known, suffix = load("commands")["languages"], posixpath.splitext(source.path)[1].lower()
    shebang = source.lines[0][2:].split() if source.text.startswith("#!") else []
    is_polyglot = suffix in (".cmd", ".bat") and source.text.startswith(":")
    for sign in ("sh" if is_polyglot else "", call.program, *map(program_name, shebang), suffix):
        if sign in ("source", ".") and suffix == ".ps1":
            continue
        if language := next((name for name, signs in known.items() if sign in signs), ""):
            return language
    return f"the language of `{shebang[-1]}`" if shebang else "shell"


def starts(runner: Call, word: Token) -> bool:
    """Whether a runner starts the file, and does not hand it to a tool: `uv run a.py`, and not `uv run ruff a.py`."""
    before = runner.words[runner.words.index(word) - 1].text
    is_runner = before in (runner.words[0].text, "run", "exec", "x") or before.startswith("-")
    is_value = runner.words[max(runner.words.index(word) - 2, 0)].text.startswith("-")
    return is_runner or is_value or is_one_of(program_name(before.partition("@")[0]), "shells", "interpreters")


@cache
def script_suffixes() -> tuple[str, ...]:
    return tuple(sign for signs in load("commands")["languages"].values() for sign in signs if re.match(r"\.\w", sign))


def pipeline(last: Command | None) -> list[Call]:
    """The calls that feed a command, and then its own."""
    calls = []
    while last:
        calls.append(unwrap(last))
        last = last.piped_from
    return calls[::-1]


def decoded(call: Call, code: str) -> str:
    """The text of PowerShell's `-EncodedCommand`."""
    if re.search(r"(?i) -e(c|n\w*)? ", call.line) and call.program in POWERSHELL:
        with suppress(ValueError):
            return base64.b64decode(code, validate=True).decode("utf-16-le")
    return code
