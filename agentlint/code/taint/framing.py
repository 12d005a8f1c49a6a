"""Whether free text stands in a labelled data block, and whether it could close that block."""

import re

from agentlint.code.taint.callgraph import GAP
from agentlint.model.code import Framing

_OPENING = re.compile(r"<([A-Za-z\0][\w:.\0-]*)(?:\s[^<>]*)?>")
_MARKER = re.compile(r"(?=[BSE`])(?:\b(?:BEGIN|START|END)\b[^\n]*|```)")
_LABEL = re.compile(
    r"(?<![a-z])data(?![a-z])|untrusted"
    r"|not (?:as )?(?:an? )?(?:instruction|command)|(?:not|never|n't) (?:follow|obey|act on)",
    re.IGNORECASE,
)


def framing(before: str, after: str, *, escaped: bool) -> Framing:
    """`before` and `after` are the rest of the prompt."""
    closing = _closing_tag(before, after) or _closing_marker(before, after)
    if not closing:
        return Framing.BARE
    if not _LABEL.search(before + after) and "handoff" not in closing.lower():
        return Framing.UNLABELLED
    return Framing.SEALED if GAP in closing or (escaped and closing.startswith("<")) else Framing.CLOSABLE


def _closing_tag(before: str, after: str) -> str:
    for opening in _OPENING.finditer(before):
        following = re.search(rf"</?{re.escape(opening[1])}(?:\s[^<>]*)?>", after)
        if following and following[0].startswith("</") and f"</{opening[1]}" not in before[opening.end() :]:
            return following[0]
    return ""


def _closing_marker(before: str, after: str) -> str:
    following = ("END" in after or "```" in after) and _MARKER.search(after)
    if not (following and (opened := _MARKER.findall(before))):
        return ""
    if following[0] == "```":
        return following[0] if opened.count("```") % 2 else ""
    return following[0] if following[0].startswith("END") and opened[-1].startswith(("BEGIN", "START")) else ""
