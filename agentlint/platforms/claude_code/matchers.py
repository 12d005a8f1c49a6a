"""Hook matchers that match no tool, told from their structure. A repository's regular expression is never run."""

import re
from collections.abc import Collection
from typing import NamedTuple

from agentlint.knowledge.builtins import builtins
from agentlint.model.facts import Reason

_NAME_LIST = r"[A-Za-z0-9_ ,|-]*"


class DeadMatcher(NamedTuple):
    reason: Reason
    repair: str | None = None
    """The whole matcher as it was meant, when only one reading fits."""


def dead_matcher(matcher: str, own_servers: dict[str, str]) -> DeadMatcher | None:
    """`own_servers` maps a plugin's server keys to the names that its tools carry."""
    if matcher in ("", "*") or len(matcher) > 2000:
        return None
    exact, parts = bool(re.fullmatch(_NAME_LIST, matcher)), _parts(matcher)
    bare = own_servers if "plugin_" not in matcher else {}
    verdicts = [_dead_part(part, exact, bare, own_servers.values()) for part in parts]
    dead = next(filter(None, verdicts), None)
    # A misspelt name beside its right spelling is there for another client.
    if dead is None or all(verdict is None or verdict.repair in parts for verdict in verdicts):
        return None
    repairs = [verdict.repair if verdict else part for part, verdict in zip(parts, verdicts, strict=True)]
    if None in repairs:
        return dead._replace(repair=None)
    repair = "|".join(filter(None, repairs))
    if exact and len(parts) > 1 and not re.fullmatch(_NAME_LIST, repair):
        repair = f"^({repair})$"
    return DeadMatcher(dead.reason, repair)


def live_parts(matcher: str, own_servers: dict[str, str]) -> tuple[str, ...]:
    """The alternatives that can match; `*` for every tool."""
    if matcher in ("", "*", ".*", ".+", "^.*$") or not (parts := _parts(matcher)):
        return ("*",)
    return tuple(part for part in parts if part and not dead_matcher(part, own_servers))


def _parts(pattern: str) -> list[str]:
    if re.fullmatch(_NAME_LIST, pattern):
        return [part.strip() for part in re.split(r"[,|]", pattern)]
    parts, depth = [""], 0
    for piece in re.findall(r"\\.|\[(?:\\.|[^\]\\])*+\]|.", pattern, re.DOTALL):
        depth += (piece == "(") - (piece == ")")
        if piece == "|" and not depth:
            parts.append("")
        else:
            parts[-1] += piece
    # An empty alternative matches every name.
    return parts if all(parts) else []


def _dead_part(part: str, exact: bool, bare: dict[str, str], prefixed: Collection[str]) -> DeadMatcher | None:
    server = re.match(r"(\^?mcp__)([\w-]+?)(__.*)?$", part)
    if server and server[2] in bare and (exact or server[3]):
        return DeadMatcher(
            Reason("matcher.no-plugin-prefix", server=server[2]), server[1] + bare[server[2]] + (server[3] or "__.*")
        )
    if exact and server and not server[3]:
        stem = server[2].rstrip("_") + "_"
        if part.endswith("_") or any(name.startswith(stem) for name in prefixed):
            return DeadMatcher(Reason("matcher.name-prefix", part=part), f"mcp__{stem}.*")
    if exact and server and server[3] in (None, "__"):
        return DeadMatcher(Reason("matcher.server-only", part=part), f"mcp__{server[2]}__.*")
    if glob := re.fullmatch(r"mcp__\*(__[\w-]+\*?)", part):
        return DeadMatcher(Reason("matcher.glob"), f"mcp__.*{glob[1]}")
    spelling = next((name for name in builtins("claude_code") if name.lower() == part.lower()), part)
    if spelling != part:
        return DeadMatcher(Reason("matcher.case", part=part), spelling)
    rule = re.fullmatch(r"(\w+)\\?\((.*)\)", part)
    if rule and rule[1] in builtins("claude_code") and re.match(r"[a-z*/~]|\.[^*+]|.*[ :/]", rule[2]):
        return DeadMatcher(Reason("matcher.permission-rule", part=part, tool=rule[1]))
    if part.startswith(("*", "+", "?")) or part.count("(") - part.count(r"\(") != part.count(")") - part.count(r"\)"):
        return DeadMatcher(Reason("matcher.invalid"))
    if re.search(r"""[ "'=&/:](?![*?{])|\\\.""", re.sub(r"\[[^\]]*+\]|\(.*\)", "", part)):
        return DeadMatcher(Reason("matcher.impossible"))
    return None
