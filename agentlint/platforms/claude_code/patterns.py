"""What the specifier of a permission rule matches."""

import re
from fnmatch import fnmatchcase

from agentlint.model.grants import ToolKind


def command_glob(specifier: str) -> str:
    """`x:*` is the old spelling of `x *`."""
    return re.sub(r":\*$", " *", specifier)


def matches(kind: ToolKind, specifier: str, use: str) -> bool:
    """Whether a specifier matches a command, a `domain:HOST` or a path from the project folder.

    `use` may be another rule's specifier. A match then means that this one covers all that it does.
    """
    if kind is ToolKind.SHELL:
        glob, command = command_glob(specifier), command_glob(use)
        return command == glob.removesuffix(" *") or fnmatchcase(command, re.sub(r"[?[]", r"[\g<0>]", glob))
    if kind is ToolKind.FILE:
        # One leading slash is the project folder too. Only two make a path absolute.
        specifier, use = (re.sub(r"^(\./|/(?!/))", "", each) for each in (specifier, use))
    return fnmatchcase(use, specifier)
