"""The tools that ship with agent frameworks."""

from functools import cache, lru_cache
from typing import NamedTuple

from agentlint.knowledge import load
from agentlint.model.grants import Capability, Tool, ToolKind


class StockTool(NamedTuple):
    name: str
    """What the model calls it, or its Python name where that varies."""
    python_name: str
    tool: Tool
    pinned_by: tuple[str, ...]
    """Constructor arguments that fix where it connects."""
    isolated: bool
    """Its code runs where there is no private data and no network."""


@lru_cache(1 << 12)
def stock_tools(qualified: str) -> tuple[StockTool, ...] | None:
    """The tool, or a toolkit's tools, behind a dotted name. Packages re-export, so only its two ends count."""
    for root, tools in _families().items():
        if qualified.startswith((f"{root}.", f"{root}_")):
            return tools.get(qualified.rpartition(".")[2])
    return None


@cache
def _families() -> dict[str, dict[str, tuple[StockTool, ...]]]:
    data = load("stock_tools")
    families: dict[str, dict[str, tuple[StockTool, ...]]] = {}
    for family in data["families"]:
        tools: dict[str, tuple[StockTool, ...]] = {}
        for label, names in family["tools"].items():
            spec = data["classes"][label]
            tool = Tool(frozenset(map(Capability, spec["can"])), ToolKind(spec["kind"]))
            for name, seen_as in (names if isinstance(names, dict) else dict.fromkeys(names)).items():
                pinned_by = tuple(spec.get("pinned_by", ()))
                tools[name] = (StockTool(seen_as or name, name, tool, pinned_by, spec.get("isolated", False)),)
        for name, members in family.get("toolkits", {}).items():
            tools[name] = tuple(tools[member][0] for member in members)
        families |= dict.fromkeys(family["roots"], tools)
    return families
