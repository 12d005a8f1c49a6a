"""Which known product an MCP server is, from its name or its address."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from agentlint.knowledge import load
from agentlint.knowledge.hosts import is_shared_host
from agentlint.model.grants import Capabilities, Capability

_LONGEST_NAME = 3  # In words.
_GENERIC = frozenset({"agent", "client", "http", "main", "python", "sse", "stdio", "streamable", "tool", "tools"})


class Product(NamedTuple):
    """A group of `data/mcp_servers.yaml`, which explains the fields."""

    can: Capabilities
    reading: Capabilities
    writing: Capabilities
    tools: dict[str, Capabilities]
    assumed: str | None


def capabilities(text: str) -> Capabilities:
    return frozenset(map(Capability, text.split()))


def words(name: str) -> list[str]:
    """The words of a name in snake, kebab or camel case."""
    return [word.lower() for word in re.findall(r"[A-Z]+[0-9]*(?![a-z])|[A-Z]?[a-z0-9]+", name)]


def telling_words(name: str) -> set[str]:
    """The words of a name that could tell one server from another."""
    return {word for word in words(name) if not word.isdigit()} - _filler() - _GENERIC


@cache
def identify(server: str, address: str = "") -> Product | None:
    """The address decides where it is known, since the name is the author's choice."""
    whole, _ = _products()
    own = re.sub(r"^(plugin_[^_]+_|claude_ai_)", "", server)
    names = [*_names_in_address(address), own, server.removeprefix("plugin_")]
    for name in names:
        parts = words(name)
        for key in ("".join(parts), "".join(part for part in parts if part not in _filler())):
            if key in whole:
                return whole[key]
    return mentioned(own)


def mentioned(name: str) -> Product | None:
    """The product whose distinctive name is part of `name`, as in `work-slack` or `getJiraIssue`."""
    _, distinctive = _products()
    parts = words(name)
    keys = ("".join(parts[at : at + size]) for size in range(_LONGEST_NAME, 0, -1) for at in range(len(parts)))
    return next((distinctive[key] for key in keys if key in distinctive), None)


def _names_in_address(address: str) -> Iterator[str]:
    for word in address.split():
        if url := re.match(r"https?://(?:[^/@]*@)?([^/:?#]+)[^/]*/?([^/?#]*)", word):
            host, folder = url[1].lower(), url[2]
            labels = host.split(".")
            if any(host.endswith(f".{each}") for each in load("mcp_verbs")["product hosts"].split()):
                yield from (labels[0].removesuffix("mcp"), folder)
            elif len(labels) > 1 and (labels[0] == "mcp" or not is_shared_host(f"*.{'.'.join(labels[-2:])}")):
                yield from (labels[0] + labels[-2], labels[-2] + folder, labels[-2])
        elif ("mcp" in word or "modelcontextprotocol" in word) and not word.startswith(("-", ".", "/", "$")):
            owner, _, package = word.removeprefix("@").rpartition("/")
            package = re.split(r"[@:=]", package)[0]
            yield package if set(words(package)) - _filler() else owner


@cache
def _filler() -> frozenset[str]:
    return frozenset(load("mcp_verbs")["filler"].split())


@cache
def _products() -> tuple[dict[str, Product], dict[str, Product]]:
    """Products by every name, and by the names that may stand inside a longer one."""
    whole: dict[str, Product] = {}
    distinctive: dict[str, Product] = {}
    for group in load("mcp_servers").values():
        can = capabilities(group["can"])
        reading = capabilities(group["reading"]) if "reading" in group else can & capabilities("ingest read")
        tools = {pattern: capabilities(text) for pattern, text in group.get("tools", {}).items()}
        product = Product(can, reading, capabilities(group.get("writing", "write")), tools, group.get("assumed"))
        distinctive |= dict.fromkeys(group.get("names", "").split(), product)
        whole |= dict.fromkeys(group.get("exact", "").split(), product)
    return whole | distinctive, distinctive
