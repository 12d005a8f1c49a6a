"""What MCP servers and their tools can do: from the known products, then from the verb in a tool's name."""

from fnmatch import fnmatchcase
from functools import cache

from agentlint.knowledge import load
from agentlint.knowledge.servers import Product, capabilities, identify, mentioned, words
from agentlint.knowledge.switches import is_read_only
from agentlint.knowledge.verbs import actions
from agentlint.model.grants import ALL_BUT_EXEC, NOTHING, Capabilities, Capability, Tool, ToolKind

_GUESSES = {
    "fetch": "can fetch any URL, as well as private data",
    "read": "returns private data and text that outsiders wrote",
    "query": "can read and change private data",
}
_ON_ANY_SERVER = {
    "idle": NOTHING,
    "read": capabilities("ingest read"),
    "fetch": capabilities("ingest read egress"),
    "write": capabilities("write"),
    "query": capabilities("ingest read write"),
    "search": capabilities("ingest"),
    "visit": capabilities("ingest egress"),
    "send": capabilities("egress"),
    "release": capabilities("write egress"),
    "pay": capabilities("write egress"),
    "shell": capabilities("exec"),
}


def class_server(server: str, address: str = "") -> Tool:
    """All that a whole server can do. `address` is its URL or command line."""
    if is_read_only(address):
        return Tool(_reading(server, address), ToolKind.MCP)
    if product := identify(server, address):
        assumed = product.assumed and f"Assumed of `{server}` that {product.assumed}."
        return Tool(product.can.union(*product.tools.values()), ToolKind.MCP, assumed)
    subject = "any MCP server" if server == "*" else f"the unknown server `{server}`"
    return Tool(ALL_BUT_EXEC, ToolKind.MCP, f"Assumed that {subject} can read, write and send.")


@cache
def class_tool(server: str, name: str, address: str = "") -> Tool:
    """What one tool can do, or all the tools that a glob such as `get_*` matches."""
    tool = _class_by_name(server, name, address)
    return Tool(tool.capabilities & _reading(server, address), ToolKind.MCP) if is_read_only(address) else tool


def _reading(server: str, address: str) -> Capabilities:
    """What is left of a server in its read-only mode."""
    product = identify(server, address)
    return product.reading | (product.can & _ON_ANY_SERVER["read"]) if product else _ON_ANY_SERVER["read"]


def _class_by_name(server: str, name: str, address: str) -> Tool:
    parts = words(name)
    product = identify(server, address) or mentioned(name)
    if product and "*" not in name:
        for pattern, listed in product.tools.items():
            if fnmatchcase("_".join(parts), pattern):
                return Tool(listed, ToolKind.MCP)
    found = actions(parts)
    if not found or "run" in found:
        most = product.can if product else ALL_BUT_EXEC
        assumed = f"Assumed the worst of `{name}`: its name does not say what it does."
        return Tool(most, ToolKind.MCP, None if most <= _ON_ANY_SERVER["read"] else assumed)
    if product:
        return Tool(NOTHING.union(*(_on_product(action, product, parts) for action in found)), ToolKind.MCP)
    held = NOTHING.union(*(_ON_ANY_SERVER[action] for action in found))
    guess = next((guess for action, guess in _GUESSES.items() if action in found), None)
    return Tool(held, ToolKind.MCP, guess and f"Assumed that `{name}` {guess}.")


def is_payment(name: str) -> bool:
    """Whether a tool moves money, going by its name."""
    return "pay" in actions(words(name)) or name in load("mcp_verbs")["paying tools"].split()


def is_send(server: str, name: str, address: str = "") -> bool:
    """Whether a tool's name says that it sends a message. Drafts and unknown tools do not count."""
    return "send" in actions(words(name)) and Capability.EGRESS in class_tool(server, name, address).capabilities


def _on_product(action: str, product: Product, parts: list[str]) -> Capabilities:
    stays_inside = Capability.EGRESS not in product.can and set(parts).isdisjoint(load("mcp_verbs")["outward"].split())
    if action in ("read", "fetch"):  # A known product fetches its own records.
        return product.reading
    if action == "visit" and product.can.isdisjoint(capabilities("egress exec")):  # `get_file_url` returns a URL.
        return product.reading
    if action == "write" or (action in ("send", "release") and stays_inside):
        return product.writing
    return product.reading | product.writing if action == "query" else _ON_ANY_SERVER[action]
