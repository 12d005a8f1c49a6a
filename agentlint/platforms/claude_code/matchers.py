"""Hook matchers that match no tool, told from their structure. A repository's regular expression is never run."""

import re
from collections.abc import Collection
from typing import NamedTuple

from agentlint.knowledge.builtins import builtins

_NAME_LIST = r"[A-Za-z0-9_ ,|-]*"


class DeadMatcher(NamedTuple):
    problem: str
    """Completes "The matcher ..."."""
    fix: str
    repair: str | None = None
    """The whole matcher as it was meant, when only one reading fits."""


def judge_matcher(matcher: str, own_servers: dict[str, str]) -> DeadMatcher | None:
    """`own_servers` maps a plugin's server keys to the names that its tools carry."""
    if matcher in ("", "*") or len(matcher) > 2000:
        return None
    exact, parts = bool(re.fullmatch(_NAME_LIST, matcher)), _parts(matcher)
    bare = own_servers if "plugin_" not in matcher else {}
    verdicts = [_judge_part(part, exact, bare, own_servers.values()) for part in parts]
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
    return DeadMatcher(dead.problem, f"Write `{repair}`.", repair)


def live_parts(matcher: str, own_servers: dict[str, str]) -> tuple[str, ...]:
    """The alternatives that can match; `*` for every tool."""
    if matcher in ("", "*", ".*", ".+", "^.*$") or not (parts := _parts(matcher)):
        return ("*",)
    return tuple(part for part in parts if part and not judge_matcher(part, own_servers))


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


def _judge_part(part: str, exact: bool, bare: dict[str, str], prefixed: Collection[str]) -> DeadMatcher | None:
    server = re.match(r"(\^?mcp__)([\w-]+?)(__.*)?$", part)
    if server and server[2] in bare and (exact or server[3]):
        problem = f"names `{server[2]}` without the prefix that a plugin's own server gets"
        return DeadMatcher(problem, "", server[1] + bare[server[2]] + (server[3] or "__.*"))
    if exact and server and not server[3]:
        stem = server[2].rstrip("_") + "_"
        if part.endswith("_") or any(name.startswith(stem) for name in prefixed):
            problem = f"is compared with whole tool names, and `{part}` is only the start of some"
            return DeadMatcher(problem, "", f"mcp__{stem}.*")
    if exact and server and server[3] in (None, "__"):
        problem = f"is compared with whole tool names, and `{part}` is only a server's"
        return DeadMatcher(problem, "", f"mcp__{server[2]}__.*")
    if glob := re.fullmatch(r"mcp__\*(__[\w-]+\*?)", part):
        return DeadMatcher("is a regular expression, in which `_*` is no wildcard", "", f"mcp__.*{glob[1]}")
    spelling = next((name for name in builtins("claude_code") if name.lower() == part.lower()), part)
    if spelling != part:
        return DeadMatcher(f"is case-sensitive, and no tool is called `{part}`", "", spelling)
    rule = re.fullmatch(r"(\w+)\\?\((.*)\)", part)
    if rule and rule[1] in builtins("claude_code") and re.match(r"[a-z*/~]|\.[^*+]|.*[ :/]", rule[2]):
        fix = f"Match `{rule[1]}`, and put the permission rule in the handler's `if`."
        return DeadMatcher(f"sees only the tool's name, so `{part}` matches nothing", fix)
    if part.startswith(("*", "+", "?")) or part.count("(") - part.count(r"\(") != part.count(")") - part.count(r"\)"):
        return DeadMatcher("is not a valid regular expression", "Write tool names, such as `Edit|Write`.")
    if re.search(r"""[ "'=&/:](?![*?{])|\\\.""", re.sub(r"\[[^\]]*+\]|\(.*\)", "", part)):
        fix = "Write tool names, such as `Edit|Write`, and test the tool's input in `if` or in the command."
        return DeadMatcher("needs a character that no tool's name has", fix)
    return None
