"""What is private to a user's machine or conversation, and which hosts may receive it."""

import re

from agentlint.knowledge import load
from agentlint.knowledge.hosts import is_loopback
from agentlint.model.commands import Private

_MATCH = {"files": ("path", re.search), "commands": ("line", re.fullmatch), "variables": ("name", re.fullmatch)}


EVENT = Private("the event")
"""A hook's whole input."""


def private(table: str, text: str) -> Private | None:
    """What a file, a command or a variable gives. `table` is "files", "commands" or "variables"."""
    key, matches = _MATCH[table]
    row = next((row for row in load("uploads")[table] if matches(row[key], text)), None)
    return Private(row["what"], row.get("home", ""), row.get("several", False)) if row else None


def event_field(code: str) -> list[tuple[Private, bool]]:
    """What the fields of a hook's input that the code names give, each with whether it is only a path to that."""
    fields = load("uploads")["event_fields"]
    named = [kind for kind, names in fields.items() if re.search(rf"(?<![\w-])(?<!input\.)(?:{names})\b", code)]
    return [(Private("the prompt" if kind == "prompt" else "the transcript"), kind == "transcript") for kind in named]


def leak(data: Private, host: str, event: str) -> str:
    """What leaves the machine when a hook for `event` sends the data to the host; empty when nothing does.

    `$` in a host marks what is only known at run time. A credential sent there is taken to go where it belongs.
    """
    name = re.sub(r":[\w${}:-]*$", "", host.lower())
    if is_loopback(name) or is_loopback(host) or name == "host.docker.internal":
        return ""
    if data == EVENT:
        return "the prompt" if re.fullmatch(load("uploads")["prompt_events"], event) else ""
    return "" if data.home and ("$" in name or re.fullmatch(rf"(?:.*\.)?(?:{data.home})", name)) else data.what
